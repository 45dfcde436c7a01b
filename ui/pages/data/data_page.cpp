#include "ui/pages/data/data_page.h"

#include <QHeaderView>
#include <QStackedWidget>

#include "core/base/quantities.h"
#include "core/config/schema.h"
#include "core/data/survey.h"
#include "core/training/trainable.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/data_views.h"
#include "ui/pages/data/control_column.h"
#include "ui/text.h"
#include "ui/widgets/job_bar.h"
#include "ui/widgets/segments.h"

namespace patchscope {
namespace {

constexpr int kThumbnails = 48;
constexpr int kThumbnailSide = 72;
constexpr int kPatchesFollowed = 14;

struct Glance {
  QString name;
  QImage picture;
};

std::vector<Glance> glances_at(const std::vector<FileReport>& files, const Run& run,
                               const Progress& progress) {
  constexpr int kPixels = 2 * kThumbnailSide;
  std::vector<Glance> glances;
  for (const Thumbnail& thumbnail :
       make_thumbnails(files, *run.preprocess, run.settings(), kThumbnails, kPixels, progress)) {
    const QImage picture =
        to_qimage(thumbnail.image).scaled(kPixels, kPixels, Qt::KeepAspectRatioByExpanding);
    QRect middle(0, 0, kPixels, kPixels);
    middle.moveCenter(picture.rect().center());
    glances.push_back({to_qt(thumbnail.name), picture.copy(middle)});
  }
  return glances;
}

}  // namespace

DataPage::DataPage(Workspace& workspace)
    : Page(workspace, tr("Data"),
           tr("The files that the patches come from, and what each step does to them.")),
      paths_(new PathChooser(tr("The bundled photographs"))),
      form_(new SettingsForm),
      memory_(hint_label()),
      reload_(new QPushButton(tr("Load and Start Again"))),
      notice_(new Notice),
      thumbnails_(new QListWidget),
      table_(new QTreeView),
      table_model_(new FileTable(this)),
      readings_(new ReadingChooser),
      files_card_(make_files_card()),
      stages_(new FigureView),
      histogram_(new FigureView),
      eigenvalues_(new FigureView) {
  reload_->setProperty("role", "primary");
  reload_->setToolTip(
      tooltip(tr("Cut new patches with these choices, and start a new model on them.")));
  for (const auto& [view, name] : {std::pair{stages_, "data-steps"},
                                   {histogram_, "data-histogram"},
                                   {eigenvalues_, "eigenvalues"}}) {
    view->setObjectName(name);
    view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    view->set_export_name(name);
    view->set_placeholder(tr("The files have not been read."));
  }

  auto* plots = new QHBoxLayout;
  plots->addWidget(new Card(tr("Pixels of the patches"), histogram_), 1);
  plots->addWidget(new Card(tr("Variance"), eigenvalues_), 1);
  auto* views = new QVBoxLayout;
  views->addWidget(notice_);
  views->addWidget(new JobBar(&reading_, tr("Reading the files")));
  views->addWidget(files_card_, 1);
  views->addWidget(new Card(tr("Patches after each step"), stages_), 1);
  views->addLayout(plots, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  layout->addWidget(control_column({paths_, form_}, {memory_, reload_}));
  layout->addLayout(views, 1);

  connect(form_, &SettingsForm::edited, this,
          [this](const std::string& key, const Value& value) { document().set(key, value); });
  connect(paths_, &PathChooser::chosen, this,
          [this] { document().set_data_paths(paths_->paths()); });
  connect(readings_, &ReadingChooser::chosen, this,
          [this](const Settings& settings) { document().set_all(settings, tr("Array layout")); });
  connect(reload_, &QPushButton::clicked, this,
          [this] { emit this->workspace().request_reset(&document()); });
}

Card* DataPage::make_files_card() {
  thumbnails_->setObjectName("data-thumbnails");
  thumbnails_->setAccessibleName(tr("Thumbnails"));
  thumbnails_->setViewMode(QListView::IconMode);
  thumbnails_->setMovement(QListView::Static);
  thumbnails_->setResizeMode(QListView::Adjust);
  thumbnails_->setSelectionMode(QAbstractItemView::NoSelection);
  thumbnails_->setIconSize({kThumbnailSide, kThumbnailSide});
  table_->setObjectName("data-files");
  table_->setAccessibleName(tr("Report on each file"));
  table_->setModel(table_model_);
  table_->setRootIsDecorated(false);
  table_->setUniformRowHeights(true);
  table_->header()->setResizeContentsPrecision(30);
  table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);

  auto* stack = new QStackedWidget;
  stack->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  stack->addWidget(thumbnails_);
  stack->addWidget(table_);
  stack->addWidget(readings_);
  auto* choice = new Segments(tr("View of the files"));
  choice->setObjectName("data-view");
  choice->set_labels({tr("Pictures"), tr("Report"), tr("Array Layout")});
  connect(choice, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
  connect(stack, &QStackedWidget::currentChanged, this, &DataPage::show_readings);
  auto* card = new Card(tr("Files"), stack);
  card->add_control(choice);
  return card;
}

bool DataPage::applies(const Document& document) const { return !document.run().preprocess->as_is; }

void DataPage::restart() {
  reading_.cancel();
  glancing_.cancel();
  drawing_.cancel();
  notice_->clear();
  thumbnails_->clear();
  files_.clear();
  estimated_for_.reset();
  table_model_->set_files({});
  files_card_->set_note({});
  stages_->set_figure(nullptr);
  histogram_->set_figure(nullptr);
  eigenvalues_->set_figure(
      run().preprocess->pixelwise
          ? message_figure(tr("A model of whole images keeps every pixel, and drops no component."))
          : eigenvalue_figure(*run().preprocess));
  if (document().dataset()) return show_dataset(*document().dataset());
  notice_->inform(tr("This run was opened without its files."));
  notice_->offer(tr("Read Them"), [this] { read_again(); });
}

void DataPage::read_again() {
  reading_.start([run = run()](const Progress& progress) { return reload_run_data(run, progress); },
                 [this](const Dataset& data) {
                   if (ready()) show_dataset(data);
                 });
}

void DataPage::show_dataset(const Dataset& data) {
  files_ = data.files;
  table_model_->set_files(files_);
  std::int64_t images = 0;
  for (const FileReport& file : files_) images += file.images;
  QString note = images == 1 ? tr("1 image") : tr("%1 images").arg(to_qt(count_text(images)));
  if (const auto skipped = std::ranges::count(files_, false, &FileReport::used); skipped > 0)
    note += tr("; %1 skipped").arg(skipped);
  if (data.flat_patches > 0)
    note += tr("; %1 flat patches left out").arg(to_qt(count_text(data.flat_patches)));
  files_card_->set_note(note);
  drawing_.start(
      [preprocess = run().preprocess, raw = data.examples](const Progress& /*progress*/) {
        return std::pair(
            pixel_histogram(raw),
            stages_figure(*preprocess, raw.row_range(0, std::min(kPatchesFollowed, raw.rows()))));
      },
      [this](const std::pair<FigurePtr, FigurePtr>& figures) {
        histogram_->set_figure(figures.first);
        stages_->set_figure(figures.second);
      });
  estimated_for_.reset();
  show_memory();

  glancing_.start(
      std::bind_front(glances_at, files_, run()), [this](const std::vector<Glance>& glances) {
        for (const Glance& glance : glances) {
          auto* item = new QListWidgetItem(QPixmap::fromImage(glance.picture), {}, thumbnails_);
          item->setSizeHint({kThumbnailSide + 4, kThumbnailSide + 4});
          item->setToolTip(tooltip(glance.name));
          item->setData(Qt::AccessibleTextRole, glance.name);
        }
      });
}

void DataPage::show_memory() {
  if (estimated_for_ == document().settings()) return;
  estimated_for_ = document().settings();
  const MemoryEstimate memory = estimate_memory(files_, document().settings());
  memory_->setHidden(files_.empty());
  memory_->setText(tr("The patches take about %1 while loading, and %2 afterwards.")
                       .arg(to_qt(size_text(memory.loading)), to_qt(size_text(memory.training))));
}

void DataPage::show_readings() {
  if (ready() && !readings_->isHidden())
    readings_->show_data(document().data_paths().train, document().settings());
}

void DataPage::refresh() {
  show_readings();
  paths_->set_paths(document().data_paths());
  std::vector<Setting> declared = declarations(document().settings().text("model.kind"));
  std::erase_if(declared, [](const Setting& setting) {
    return setting.section != Section::data || setting.key == "data.source";
  });
  form_->set_declarations(declared);
  form_->show_values(document().settings(), &run().settings());
  reload_->setEnabled(document().needs_reset());
  show_memory();
}

}  // namespace patchscope
