#include "ui/window/manual.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QDir>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>

// Qt's macro must stand outside every namespace.
static void link_manual() { Q_INIT_RESOURCE(manual); }

namespace patchscope {
namespace {

constexpr int kManualTextPixels = 14;
constexpr int kManualImageWidth = 680;

/// The anchor that GitHub gives a heading.
QString anchor_of(const QString& heading) {
  static const QRegularExpression kPunctuation(R"([^\w\- ])",
                                               QRegularExpression::UseUnicodePropertiesOption);
  return heading.toLower().remove(kPunctuation).replace(' ', '-');
}

/// Qt reads Markdown with no anchors, and sets it cramped.
class MarkdownBrowser : public QTextBrowser {
 public:
  MarkdownBrowser() {
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl& url) {
      QTextCursor edit(document());
      edit.beginEditBlock();
      document()->setDocumentMargin(20);
      for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
        set_block(block);
      for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) set_table(*table);
      }
      edit.endEditBlock();
      if (url.hasFragment()) scrollToAnchor(url.fragment());
    });
  }

 private:
  void set_block(const QTextBlock& block) const {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    const bool code = format.hasProperty(QTextFormat::BlockCodeLanguage);
    if (!code && !cursor.currentTable())
      format.setLineHeight(120, QTextBlockFormat::ProportionalHeight);
    if (!code && !cursor.currentTable()) format.setBottomMargin(block.textList() ? 3 : 10);
    if (code) format.setBackground(palette().alternateBase());
    if (format.headingLevel() > 1) format.setTopMargin(22);
    if (format.headingLevel() > 0) format.setBottomMargin(8);
    format.setNonBreakableLines(false);
    cursor.setBlockFormat(format);

    for (const QTextLayout::FormatRange& range : block.textFormats()) {
      QTextCharFormat own = range.format;
      if (own.isImageFormat()) own.setProperty(QTextFormat::ImageWidth, kManualImageWidth);
      if (own.fontFixedPitch()) {
        own.setFontFamilies({"DejaVu Sans Mono"});
        own.setProperty(QTextFormat::FontPixelSize, kManualTextPixels - 1);
      }
      if (format.headingLevel() > 0) {
        own.clearProperty(QTextFormat::FontSizeAdjustment);
        own.setProperty(QTextFormat::FontPixelSize,
                        kManualTextPixels + 4 * (4 - format.headingLevel()) - 2);
        own.setAnchor(true);
        own.setAnchorNames({anchor_of(block.text())});
      }
      cursor.setPosition(block.position() + range.start);
      cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
      cursor.setCharFormat(own);
    }
  }

  void set_table(QTextTable& table) const {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderBrush(palette().mid());
    format.setCellPadding(5);
    format.setTopMargin(6);
    format.setBottomMargin(10);
    table.setFormat(format);
  }
};

}  // namespace

void Manual::show_part(QWidget& window, const QString& part) {
  auto* manual = static_cast<Manual*>(window.findChild<QDialog*>("manual"));
  if (!manual) manual = new Manual(window);
  manual->show();
  manual->raise();
  manual->activateWindow();
  manual->browser_->setSource(QUrl("qrc:/docs/" + part));
}

Manual::Manual(QWidget& window)
    : QDialog(&window), contents_(new QListWidget), browser_(new MarkdownBrowser) {
  setObjectName("manual");
  setWindowTitle(tr("Patchscope Manual"));
  QFont reading = font();
  reading.setPixelSize(kManualTextPixels);
  browser_->setFont(reading);
  browser_->setOpenLinks(false);
  contents_->setObjectName("manual-contents");
  contents_->setAccessibleName(tr("Contents"));
  contents_->setFixedWidth(220);
  contents_->setWordWrap(true);
  contents_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_pages();
  auto* back = new QPushButton(tr("Back"));
  back->setAutoDefault(false);
  back->setEnabled(false);
  auto* search = new QLineEdit;
  search->setPlaceholderText(tr("Find in this page"));

  auto* tools = new QHBoxLayout;
  tools->addWidget(back);
  tools->addWidget(search);
  auto* side = new QVBoxLayout;
  side->addLayout(tools);
  side->addWidget(contents_);
  auto* layout = new QHBoxLayout(this);
  layout->addLayout(side);
  layout->addWidget(browser_, 1);
  resize(QSize(1020, 760).boundedTo(window.size()));

  connect(back, &QPushButton::clicked, browser_, &QTextBrowser::backward);
  connect(browser_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
  connect(browser_, &QTextBrowser::anchorClicked, this, &Manual::follow_link);
  connect(search, &QLineEdit::returnPressed, this, [this, search] {
    if (browser_->find(search->text())) return;
    browser_->moveCursor(QTextCursor::Start);
    browser_->find(search->text());
  });
  connect(contents_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    browser_->setSource(QUrl("qrc:/docs/" + item->data(Qt::UserRole).toString()));
  });
  connect(browser_, &QTextBrowser::sourceChanged, this, [this](const QUrl& url) {
    const QSignalBlocker quiet(contents_);
    for (int row = 0; row < contents_->count(); ++row) {
      if (contents_->item(row)->data(Qt::UserRole) == url.fileName()) contents_->setCurrentRow(row);
    }
  });
}

void Manual::list_pages() {
  link_manual();
  QStringList files{"tour.md", "glossary.md", "exploring.md", "figures.md"};
  files << QDir(":/docs").entryList({"*.md"});
  files.removeDuplicates();
  for (const QString& name : files) {
    QFile file(":/docs/" + name);
    file.open(QIODevice::ReadOnly);
    auto* item =
        new QListWidgetItem(QString::fromUtf8(file.readLine()).remove('#').trimmed(), contents_);
    item->setData(Qt::UserRole, name);
  }
}

void Manual::follow_link(const QUrl& link) {
  const QUrl target = browser_->source().resolved(link);
  if (target.scheme() != "qrc") {
    QDesktopServices::openUrl(target);
  } else if (QFile::exists(":" + target.path())) {
    browser_->setSource(target);
  }
}

}  // namespace patchscope
