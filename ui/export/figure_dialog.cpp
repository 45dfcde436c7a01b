#include "ui/export/figure_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QMimeData>
#include <QPushButton>

#include "ui/export/animation.h"
#include "ui/export/export_menu.h"
#include "ui/export/file_choice.h"
#include "ui/export/view_chooser.h"
#include "ui/export/wording_fields.h"
#include "ui/text.h"
#include "ui/widgets/job_bar.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/notice.h"

namespace patchscope {
namespace {

constexpr double kMostClipboardDpi = 300;
constexpr int kPreviewMargin = 12;

struct Preview {
  QImage picture;
  QString size;
};

Preview make_preview(const Figure& figure, const PrintFormat& format, bool vector, QSize most) {
  const QSizeF mm = printed_size(figure, format, vector);
  const QSize pixels = (mm * format.dpi / 25.4).toSize();
  QString size = QString("%1 × %2 mm").arg(qRound(mm.width())).arg(qRound(mm.height()));
  if (!vector) size += QString(", %1 × %2 pixels").arg(pixels.width()).arg(pixels.height());
  return {render_preview(figure, format, vector, most), size};
}

}  // namespace

ExportPanel* copy_figure(QWidget& origin, const FigurePtr& figure, PrintFormat format) {
  format.dpi = std::min(format.dpi, kMostClipboardDpi);
  const auto drawn = std::make_shared<std::pair<QImage, QByteArray>>();
  auto* task = new ExportPanel(origin, "Copying the figure", "Copied the figure.",
                               [=](const Progress& progress) {
                                 *drawn = {render_image(*figure, format, progress.part(0, 0.5)),
                                           render_svg(*figure, format, progress.part(0.5, 1))};
                               });
  QObject::connect(task, &ExportPanel::succeeded, [drawn] {
    auto* data = new QMimeData;
    data->setImageData(drawn->first);
    data->setData("image/svg+xml", drawn->second);
    QApplication::clipboard()->setMimeData(data);
  });
  return task;
}

FigureDialog::FigureDialog(QWidget& parent, FigurePtr figure, const QString& name)
    : FigureDialog(parent, nullptr, Product::figure) {
  name_ = name;
  set_figure(std::move(figure));
}

FigureDialog::FigureDialog(QWidget& parent, const Scene& scene, Product product,
                           const std::optional<View>& first)
    : FigureDialog(parent, new ViewChooser(scene, product == Product::animation), product) {
  std::vector<std::string> views = usual_animated_views(scene);
  if (product == Product::figure) views.resize(1);
  chooser_->choose(views);
  if (first) chooser_->start_on(*first);
  connect(chooser_, &ViewChooser::changed, this, &FigureDialog::draw_chosen_views);
  draw_chosen_views();
}

FigureDialog::FigureDialog(QWidget& parent, ViewChooser* chooser, Product product)
    : QDialog(parent.window()),
      product_(product),
      chooser_(chooser),
      wording_(new WordingFields),
      preview_(new QLabel),
      size_(hint_label()),
      notice_(new Notice) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(product == Product::figure ? "Export a Figure"
                                            : "Export an Animation of Learning");
  preview_->setObjectName("preview");
  preview_->setAccessibleName("Preview");
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  preview_->setMinimumSize(320, 240);
  preview_->setBackgroundRole(QPalette::Mid);
  preview_->setAutoFillBackground(true);
  preview_->installEventFilter(this);
  preview_soon_.setSingleShot(true);
  preview_soon_.setInterval(30);
  connect(&preview_soon_, &QTimer::timeout, this, &FigureDialog::show_preview);

  auto* middle = new QVBoxLayout;
  middle->addWidget(notice_);
  middle->addWidget(preview_, 1);
  middle->addWidget(new JobBar(&job_, "Drawing"));
  middle->addWidget(wording_);
  if (product == Product::animation) wording_->hide();
  previewing_.set_duty(1);
  connect(wording_, &WordingFields::changed, this, &FigureDialog::show_preview);
  connect(&previewing_, &Job::failed, this, [this](const QString& message) {
    preview_->clear();
    size_->clear();
    notice_->warn(message);
  });
  auto* columns = new QHBoxLayout;
  columns->setSpacing(12);
  if (chooser_) {
    chooser_->setFixedWidth(250);
    columns->addWidget(chooser_);
  }
  columns->addLayout(middle, 1);
  auto* side = new QWidget;
  side->setFixedWidth(230);
  auto* rows = new QVBoxLayout(side);
  rows->setContentsMargins({});
  rows->addLayout(make_form());
  rows->addStretch();
  if (chooser_) rows->addWidget(chooser_->options());
  columns->addWidget(side);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(columns, 1);
  layout->addWidget(make_buttons());
  resize(chooser_ ? 1120 : 820, 660);
}

QLayout* FigureDialog::make_form() {
  auto* form = new QFormLayout;
  kind_ = new QComboBox;
  kind_->setObjectName("format");
  const bool moving = product_ == Product::animation;
  for (const QString& kind :
       moving ? QStringList{"MP4", "WebM", "GIF"} : QStringList{"PDF", "SVG", "PNG"}) {
    kind_->addItem(kind, kind + " (*." + kind.toLower() + ")");
  }
  if (moving) kind_->addItem("Numbered PNGs");
  form->addRow("&Format", kind_);

  PrintFormat initial = remembered_format();
  if (moving) initial = {.dpi = Animation::kUsualDpi, .dark = initial.dark};
  fields_ = new FormatFields(*form, initial);
  if (moving) {
    rate_ = new QDoubleSpinBox;
    rate_->setDecimals(0);
    rate_->setRange(1, 60);
    rate_->setValue(Animation().frames_per_second);
    rate_->setSuffix(" frames/s");
    form->addRow("&Speed", rate_);
  }
  form->addRow(size_);
  connect(kind_, &QComboBox::currentIndexChanged, this, &FigureDialog::show_preview);
  connect(fields_, &FormatFields::changed, this, &FigureDialog::show_preview);
  return form;
}

QWidget* FigureDialog::make_buttons() {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  const auto add = [&](const QString& label, QDialogButtonBox::ButtonRole role, auto action) {
    QPushButton* button = buttons->addButton(label, role);
    connect(button, &QPushButton::clicked, this, action);
    needs_figure_.push_back(button);
    return button;
  };
  if (product_ == Product::figure) {
    add("C&opy", QDialogButtonBox::ActionRole, [this] {
      remember_format(fields_->format());
      copy_figure(*this, figure(), fields_->format());
      accept();
    });
    add("Save Nu&mbers…", QDialogButtonBox::ActionRole,
        [this] { export_table(*this, figure_->table(), name_); });
  }
  QPushButton* write = add("&Export…", QDialogButtonBox::AcceptRole, &FigureDialog::ask_for_path);
  write->setProperty("role", "primary");
  return buttons;
}

bool FigureDialog::is_vector() const {
  return kind_->currentText() == "PDF" || kind_->currentText() == "SVG";
}

void FigureDialog::draw_chosen_views() {
  const std::vector<View> views = chooser_->chosen();
  set_figure(nullptr);
  notice_->clear();
  if (views.empty()) return job_.cancel();
  name_ = to_qt(product_ == Product::animation                   ? "learning"
                : views.size() > 1 || views.front().name.empty() ? "figure"
                                                                 : views.front().name);
  job_.start(
      [scene = chooser_->scene(), views, columns = chooser_->columns()](const Progress& progress) {
        return draw_these_views(scene, views, columns, progress);
      },
      [this](FigurePtr figure) { set_figure(std::move(figure)); });
}

FigurePtr FigureDialog::figure() const {
  return figure_ ? reworded(figure_, wording_->rewording()) : nullptr;
}

void FigureDialog::set_figure(FigurePtr figure) {
  figure_ = std::move(figure);
  if (figure_) wording_->offer(figure_->wording());
  for (QWidget* button : needs_figure_) button->setEnabled(figure_ != nullptr);
  preview_soon_.start();
}

void FigureDialog::show_preview() {
  fields_->set_vector(is_vector());
  if (!figure_) {
    previewing_.cancel();
    preview_->clear();
    size_->clear();
    return;
  }
  const QSize room =
      (preview_->size() - 2 * QSize(kPreviewMargin, kPreviewMargin)) * devicePixelRatioF();
  previewing_.keep_up(
      [figure = figure(), format = fields_->format(), vector = is_vector(),
       room](const Progress& /*progress*/) { return make_preview(*figure, format, vector, room); },
      [this](Preview preview) {
        preview.picture.setDevicePixelRatio(devicePixelRatioF());
        preview_->setPixmap(QPixmap::fromImage(std::move(preview.picture)));
        size_->setText(preview.size);
        notice_->clear();
      });
}

bool FigureDialog::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize) preview_soon_.start();
  return QDialog::eventFilter(watched, event);
}

void FigureDialog::ask_for_path() {
  const auto write = [this](const std::filesystem::path& path) { export_to(path); };
  const QString filter = kind_->currentData().toString();
  if (filter.isEmpty()) return choose_folder(*this, name_, write);
  choose_file(*this, name_, {filter}, write);
}

ExportPanel* FigureDialog::export_to(const std::filesystem::path& path) {
  const PrintFormat format = fields_->format();
  ExportPanel::Work work;
  if (product_ == Product::figure) {
    remember_format(format);
    work = [path, format, figure = figure()](const Progress& progress) {
      write_figure(path, *figure, format, progress);
    };
  } else {
    Animation animation{
        .columns = chooser_->columns(), .frames_per_second = rate_->value(), .format = format};
    for (const View& view : chooser_->chosen()) animation.views.push_back(view.name);
    work = [path, animation, scene = chooser_->scene()](const Progress& progress) {
      write_animation(path, scene, animation, progress);
    };
  }
  ExportPanel* task = ExportPanel::writing(*this, path, std::move(work));
  accept();
  return task;
}

}  // namespace patchscope
