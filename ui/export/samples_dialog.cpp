#include "ui/export/samples_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

#include "core/export/samples.h"
#include "ui/export/export_panel.h"
#include "ui/export/file_choice.h"
#include "ui/figures/views/model_views.h"

namespace patchscope {
namespace {

using Form = SampleExport::Form;

class SamplesDialog : public QDialog {
 public:
  SamplesDialog(QWidget& parent, const Scene& scene)
      : QDialog(&parent), model_(scene.moment().model), preprocess_(scene.run.preprocess) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Export Samples");
    form_->addItem("One mosaic", static_cast<int>(Form::mosaic));
    form_->addItem("One image each", static_cast<int>(Form::images));
    form_->addItem("NumPy array of pixels", static_cast<int>(Form::array));
    form_->addItem("NumPy array, whitened", static_cast<int>(Form::whitened));
    count_->setRange(1, SampleExport::kMostSamples);
    count_->setValue(SampleExport().count);
    seed_->setRange(0, std::numeric_limits<int>::max());
    seed_->setToolTip("The same seed gives the same samples.");
    bits_->addItem("8 bits", 8);
    bits_->addItem("16 bits", 16);
    zoom_->setRange(1, SampleExport::kMostZoom);
    zoom_->setSuffix(" ×");
    contrast_->addItems({contrast_note(Contrast::per_tile), contrast_note(Contrast::shared)});
    contrast_->setCurrentIndex(static_cast<int>(patch_contrast(scene)));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("&Export…", QDialogButtonBox::AcceptRole);
    auto* layout = new QFormLayout(this);
    layout->addRow("&As", form_);
    layout->addRow("Cou&nt", count_);
    if (model_->offers<ImageModel>()) add_canvas_rows(*layout);
    layout->addRow("&Seed", seed_);
    layout->addRow("&Depth", bits_);
    layout->addRow("&Magnify", zoom_);
    layout->addRow("Con&trast", contrast_);
    layout->addRow(buttons);

    connect(form_, &QComboBox::currentIndexChanged, this, [this] {
      const bool picture = request().form == Form::mosaic || request().form == Form::images;
      bits_->setEnabled(picture);
      zoom_->setEnabled(picture);
      contrast_->setEnabled(picture);
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, &SamplesDialog::ask_for_path);
  }

 private:
  void add_canvas_rows(QFormLayout& layout) {
    constexpr int kUsualSide = 512;
    constexpr int kLongestSide = 16384;
    count_->setValue(1);
    for (const auto& [label, side] : {std::pair("&Height", &height_), {"&Width", &width_}}) {
      layout.addRow(label, *side = new QSpinBox);
      (*side)->setRange(1, kLongestSide);
      (*side)->setValue(kUsualSide);
    }
    layout.addRow("", wraps_ = new QCheckBox("Wrap around, so that it ti&les"));
  }

  SampleExport request() const {
    const Canvas canvas =
        wraps_ ? Canvas{height_->value(), width_->value(), wraps_->isChecked()} : Canvas{};
    return {.form = static_cast<Form>(form_->currentData().toInt()),
            .count = count_->value(),
            .seed = static_cast<std::uint64_t>(seed_->value()),
            .bits = bits_->currentData().toInt(),
            .zoom = zoom_->value(),
            .rescale_each = contrast_->currentIndex() == static_cast<int>(Contrast::per_tile),
            .canvas = canvas};
  }

  void ask_for_path() {
    const auto write = [this](const std::filesystem::path& path) {
      ExportPanel::writing(*this, path,
                           [path, model = model_, preprocess = preprocess_,
                            request = request()](const Progress& progress) {
                             write_samples(path, *model, *preprocess, request, progress);
                           });
      accept();
    };
    if (request().form == Form::images) return choose_folder(*this, "samples", write);
    choose_file(*this, "samples",
                request().form == Form::mosaic ? QStringList{"PNG (*.png)", "TIFF (*.tif)"}
                                               : QStringList{"NumPy (*.npy)"},
                write);
  }

  ModelPtr model_;
  std::shared_ptr<const Preprocess> preprocess_;
  QComboBox* form_ = new QComboBox;
  QSpinBox* count_ = new QSpinBox;
  QSpinBox* seed_ = new QSpinBox;
  QComboBox* bits_ = new QComboBox;
  QSpinBox* zoom_ = new QSpinBox;
  QComboBox* contrast_ = new QComboBox;
  // Only for a model of whole images.
  QSpinBox* height_ = nullptr;
  QSpinBox* width_ = nullptr;
  QCheckBox* wraps_ = nullptr;
};

}  // namespace

void open_samples_dialog(QWidget& parent, const Scene& scene) {
  (new SamplesDialog(parent, scene))->open();
}

}  // namespace patchscope
