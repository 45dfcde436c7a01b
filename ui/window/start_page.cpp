#include "ui/window/start_page.h"

#include <QAction>
#include <QDir>
#include <QPainter>
#include <QPushButton>

#include "core/base/resources.h"
#include "core/storage/run_file.h"
#include "ui/figures/tiles.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"
#include "ui/window/last_runs.h"

namespace patchscope {
namespace {

constexpr int kStartWidth = 920;
constexpr int kPreviewColumns = 5;
constexpr int kPreviewRows = 2;
constexpr int kPreviewSide = 32;
constexpr int kRecentShown = 4;

/// A large button with a picture, a title and a line of explanation.
class TileButton : public QPushButton {
 public:
  TileButton(const QIcon& picture, QSize size, const QString& title, const QString& explanation) {
    setProperty("role", "tile");
    setAccessibleName(title);
    setAccessibleDescription(explanation);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const int top = size.isEmpty() ? 10 : kPadding + size.height() + 10;
    setFixedHeight(top + 62);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(kPadding, top, kPadding, 6);
    layout->setSpacing(2);
    layout->addWidget(heading_label(title, 1.1));
    layout->addWidget(hint_label(explanation), 1, Qt::AlignTop);
    picture_ = picture;
    size_ = size;
  }

 protected:
  void paintEvent(QPaintEvent* event) override {
    QPushButton::paintEvent(event);
    QPainter painter(this);
    picture_.paint(&painter, QRect({kPadding, kPadding}, size_));
  }

 private:
  static constexpr int kPadding = 16;

  QIcon picture_;
  QSize size_;
};

struct Example {
  std::filesystem::path file;
  QString name;
  QString title;
  QImage preview;  ///< At twice the size at which it is shown.
};

/// Filters, or for a model of whole images crops of its texture.
QImage preview_of(const Run& run) {
  const int pitch = 2 * (kPreviewSide + 2);
  QImage preview(kPreviewColumns * pitch, kPreviewRows * pitch, QImage::Format_ARGB32);
  preview.fill(Qt::transparent);
  const FilterBank bank = run.model().banks().at(0);
  const Tiles tiles = run.preprocess->pixelwise ? patch_tiles(run, run.patches->held_out)
                                                : bank_tiles(run, bank, bank.role);
  QPainter painter(&preview);
  for (int i = 0; i < std::min(tiles.count(), kPreviewColumns * kPreviewRows); ++i) {
    painter.drawImage(QRect(i % kPreviewColumns * pitch, i / kPreviewColumns * pitch,
                            2 * kPreviewSide, 2 * kPreviewSide),
                      tile_image(tiles, i));
  }
  return preview;
}

std::vector<Example> read_examples(const Progress& /*progress*/) {
  std::vector<Example> examples;
  for (const QFileInfo& file : QDir(resource_folder("examples")).entryInfoList({"*.h5"})) {
    const Run run = load_run(file.filesystemFilePath(), Reading::latest);
    examples.push_back({file.filesystemFilePath(), to_qt(run.name),
                        to_qt(run.model().summary().title), preview_of(run)});
  }
  return examples;
}

QLayout* make_experiment_row(const QList<QAction*>& experiments) {
  auto* row = new QHBoxLayout;
  for (QAction* experiment : experiments) {
    auto* tile = new TileButton({}, {0, 0}, experiment->text(), experiment->toolTip());
    QObject::connect(tile, &QPushButton::clicked, experiment, &QAction::trigger);
    row->addWidget(tile);
  }
  return row;
}

QLayout* make_masthead() {
  auto* logo = new QLabel;
  logo->setPixmap(QIcon(":/icons/patchscope.svg").pixmap(60));
  auto* words = new QVBoxLayout;
  words->setSpacing(0);
  words->addWidget(heading_label("Patchscope", 2.3));
  words->addWidget(hint_label(
      QObject::tr("Watch models of image patches learn, and steer them while they do.")));
  auto* row = new QHBoxLayout;
  row->setSpacing(14);
  row->addWidget(logo);
  row->addLayout(words, 1);
  return row;
}

}  // namespace

StartPage::StartPage(Opener& opener, const QList<QAction*>& experiments)
    : opener_(opener),
      examples_heading_(heading_label(tr("Explore a trained example"))),
      examples_(new QHBoxLayout),
      recent_heading_(heading_label(tr("Recent runs"))),
      recent_(new QVBoxLayout) {
  auto* column = new QWidget;
  column->setFixedWidth(kStartWidth);
  auto* layout = new QVBoxLayout(column);
  layout->setSpacing(10);
  layout->addLayout(make_masthead());
  layout->addSpacing(14);
  layout->addLayout(make_beginnings());
  layout->addWidget(hint_label(tr("Or drop images, folders and runs anywhere in this window.")));
  layout->addSpacing(8);
  layout->addWidget(examples_heading_);
  layout->addLayout(examples_);
  layout->addSpacing(8);
  layout->addWidget(heading_label(tr("Follow a guided experiment")));
  layout->addLayout(make_experiment_row(experiments));
  layout->addSpacing(8);
  layout->addWidget(recent_heading_);
  layout->addLayout(recent_);
  recent_->setSpacing(0);
  examples_heading_->hide();

  auto* centred = new QWidget;
  (new QVBoxLayout(centred))->addWidget(column, 0, Qt::AlignCenter);
  setWidget(centred);
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);
}

QLayout* StartPage::make_beginnings() {
  auto* row = new QHBoxLayout;
  const auto add = [this, row](const QString& icon, const QString& title,
                               const QString& explanation, const std::function<void()>& action) {
    auto* tile = new TileButton(themed_icon(icon, QPalette::Link), {26, 26}, title, explanation);
    tile->setObjectName("start-" + icon);
    connect(tile, &QPushButton::clicked, this, action);
    row->addWidget(tile);
  };
  add("play", tr("Try the demo"), tr("See photographs turn into filters in seconds."),
      [this] { opener_.start_demo(); });
  add("open", tr("Open a folder"), tr("Train on all the images in it and in its subfolders."),
      [this] { opener_.open(ask_for_data_folder(*this)); });
  add("images", tr("Open images"), tr("Pictures, or NumPy and MATLAB arrays."),
      [this] { opener_.open(ask_for_data_files(*this)); });
  add("texture", tr("Learn a texture"), tr("Watch a sample grow from one picture."),
      [this] { opener_.start_texture(ask_for_data_files(*this)); });
  add("run", tr("Open a run"), tr("Explore a saved model, or train it further."),
      [this] { opener_.open_runs(ask_for_runs(*this)); });
  return row;
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  if (examples_->isEmpty()) list_examples();
  list_recent_runs();
}

void StartPage::list_examples() {
  previewing_.start(read_examples, [this](const std::vector<Example>& examples) {
    examples_heading_->setHidden(examples.empty());
    for (const Example& example : examples) {
      auto* tile = new TileButton(QPixmap::fromImage(example.preview), example.preview.size() / 2,
                                  example.name, example.title);
      connect(tile, &QPushButton::clicked, this,
              [this, file = example.file] { opener_.open_example(file); });
      examples_->addWidget(tile);
    }
  });
}

void StartPage::list_recent_runs() {
  while (QLayoutItem* item = recent_->takeAt(0)) {
    delete item->widget();
    delete item;
  }
  const QStringList files = recent_runs().mid(0, kRecentShown);
  recent_heading_->setHidden(files.empty());
  if (const LastRuns last = LastRuns::recall(); last.files.size() > 1 || !last.study.isEmpty()) {
    auto* link = new QPushButton(tr("Reopen the last runs with their comparison"));
    link->setProperty("role", "link");
    connect(link, &QPushButton::clicked, this, [this] { opener_.reopen_last_runs(); });
    recent_->addWidget(link, 0, Qt::AlignLeft);
  }
  for (const QString& file : files) {
    auto* link = new QPushButton(QFileInfo(file).fileName().replace('&', "&&"));
    link->setProperty("role", "link");
    connect(link, &QPushButton::clicked, this,
            [this, file] { opener_.open_runs({file.toStdString()}); });
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->addWidget(link);
    layout->addWidget(new ElidedLabel(QFileInfo(file).path()), 1);
    recent_->addWidget(row);
  }
}

}  // namespace patchscope
