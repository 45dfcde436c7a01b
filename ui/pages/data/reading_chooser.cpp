#include "ui/pages/data/reading_chooser.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>

#include "core/config/schema.h"
#include "core/data/reading_previews.h"
#include "ui/figures/views/data_views.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kPreviewSide = 112;

/// "faces, nd, chw"
QString reading_in_words(const Settings& choice) {
  QStringList words;
  for (const char* key : {"data.variable", "data.layout", "data.item_order"}) {
    if (choice.contains(key) && choice.text(key) != "auto") words << to_qt(choice.text(key));
  }
  return words.join(", ");
}

}  // namespace

ReadingChooser::ReadingChooser() : hint_(hint_label()), list_(new QListWidget) {
  list_->setObjectName("data-readings");
  list_->setAccessibleName(tr("Ways to read the array"));
  list_->setViewMode(QListView::IconMode);
  list_->setMovement(QListView::Static);
  list_->setResizeMode(QListView::Adjust);
  list_->setIconSize({kPreviewSide, kPreviewSide});
  list_->setGridSize({kPreviewSide + 36, kPreviewSide + 3 * fontMetrics().height()});
  list_->setMinimumHeight(list_->gridSize().height() + 8);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(hint_);
  layout->addWidget(list_, 1);

  const auto choose = [this](const QListWidgetItem* item) {
    for (const auto& [key, value] : choices_[list_->row(item)].values) settings_.set(key, value);
    emit chosen(Settings(settings_));
  };
  connect(list_, &QListWidget::itemClicked, this, choose);
  connect(list_, &QListWidget::itemActivated, this, choose);
  connect(&reading_, &Job::failed, hint_, &QLabel::setText);
}

void ReadingChooser::show_data(const Paths& paths, const Settings& settings) {
  const bool shown = paths == paths_ && same_data_settings(settings, settings_);
  paths_ = paths;
  settings_ = settings;
  if (shown) return;
  list_->clear();
  choices_.clear();
  hint_->setText(tr("Reading the files…"));
  emit found(0);
  reading_.start(
      [=](const Progress& progress) {
        return paths.empty() ? std::vector<ReadingPreview>()
                             : preview_readings(paths, settings, 2 * kPreviewSide, progress);
      },
      [this](const std::vector<ReadingPreview>& previews) {
        hint_->setText(previews.empty() ? tr("These files can be read in only one way.")
                                        : tr("Click the reading in which the images look right."));
        for (const ReadingPreview& preview : previews) {
          const QString caption =
              to_qt(preview.contents) + '\n' + reading_in_words(preview.settings);
          QIcon icon(QPixmap::fromImage(to_qimage(preview.picture)));
          icon.addPixmap(icon.pixmap(2 * kPreviewSide), QIcon::Selected);
          auto* item = new QListWidgetItem(icon, caption, list_);
          if (preview.current) list_->setCurrentItem(item);
          choices_.push_back(preview.settings);
        }
        emit found(previews.size());
      });
}

}  // namespace patchscope

#include "moc_reading_chooser.cpp"
