#include "ui/panels/data_panel.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPainterPath>
#include <algorithm>

#include "core/data/bundled.h"
#include "core/data/dataset.h"
#include "ui/figures/tiles.h"
#include "ui/figures/views/photograph_views.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kStripCount = 6;
constexpr int kStripHeight = 40;
constexpr int kStripPixels = 3 * kStripHeight;
/// A larger file is an array of many items, and too slow to read for a glance.
constexpr std::uintmax_t kGlanceBytes = 16 << 20;

QImage middle_square(const QImage& picture) {
  const int side = std::min(picture.width(), picture.height());
  return picture.copy((picture.width() - side) / 2, (picture.height() - side) / 2, side, side)
      .scaled(kStripPixels, kStripPixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

std::vector<QImage> image_glances(const Run& run, const Progress& progress) {
  const Paths files = list_files(or_bundled(run.data.train, run.settings()));
  const std::size_t count = std::min<std::size_t>(files.size(), kStripCount);
  std::vector<QImage> glances;
  for (std::size_t i = 0; i < count; ++i) {
    progress.check();
    const std::filesystem::path& file = files[i * files.size() / count];
    try {
      if (std::filesystem::file_size(file) > kGlanceBytes) continue;
      glances.push_back(middle_square(load_photograph(run, file).picture));
    } catch (const InputError&) {
      continue;  // The Data page reports on the files that were skipped.
    }
  }
  return glances;
}

std::vector<QImage> patch_glances(const Run& run) {
  const Matrix& patches = run.patches->training;
  if (patches.empty()) return {};
  const Tiles tiles = patch_tiles(run, patches.row_range(0, std::min(kStripCount, patches.rows())));
  std::vector<QImage> glances;
  glances.reserve(tiles.count());
  for (int i = 0; i < tiles.count(); ++i) {
    glances.push_back(tile_image(tiles, i).scaled(kStripPixels, kStripPixels));
  }
  return glances;
}

QString patches_in_words(const Run& run) {
  const PatchShape& shape = run.preprocess->shape;
  if (run.patches->training_count == 0) {
    return QObject::tr("None: this file holds only a model of %L1 dimensions.")
        .arg(run.model().dimension());
  }
  if (run.preprocess->pixelwise) {
    return (shape.channels == 3 ? QObject::tr("%L1 colour crops of %2 × %3")
                                : QObject::tr("%L1 crops of %2 × %3"))
        .arg(run.patches->training_count)
        .arg(shape.width)
        .arg(shape.height);
  }
  return (shape.channels == 3 ? QObject::tr("%L1 colour patches of %2 × %3, in %L4 dimensions")
                              : QObject::tr("%L1 patches of %2 × %3, in %L4 dimensions"))
      .arg(run.patches->training_count)
      .arg(shape.width)
      .arg(shape.height)
      .arg(run.model().dimension());
}

}  // namespace

class DataPanel::Strip : public QWidget {
 public:
  void set_images(std::vector<QImage> images) {
    images_ = std::move(images);
    setFixedHeight(images_.empty() ? 0 : kStripHeight);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    QRect cell(0, 0, kStripHeight, kStripHeight);
    for (const QImage& image : images_) {
      if (cell.right() >= width()) break;
      QPainterPath rounded;
      rounded.addRoundedRect(cell, 4, 4);
      painter.setClipPath(rounded);
      painter.drawImage(cell, image);
      cell.translate(kStripHeight + 4, 0);
    }
  }

 private:
  std::vector<QImage> images_;
};

DataPanel::DataPanel(Workspace& workspace)
    : Page(workspace, tr("Data")), strip_(new Strip), summary_(hint_label()) {
  setObjectName("data-panel");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  layout->addWidget(strip_);
  layout->addWidget(summary_);
}

void DataPanel::restart() {
  summary_->setText(patches_in_words(run()));
  // Patches stand in until the images are read, and for good if those have moved.
  strip_->set_images(patch_glances(run()));
  reading_.cancel();
  if (run().truth || run().patches->training.empty()) return;
  reading_.start(std::bind_front(image_glances, run()), [this](std::vector<QImage> glances) {
    if (glances.size() > 1) strip_->set_images(std::move(glances));
  });
}

}  // namespace patchscope
