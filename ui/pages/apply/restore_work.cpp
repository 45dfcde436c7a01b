#include "ui/pages/apply/restore_work.h"

#include <QObject>

#include "core/analysis/restoration/restoration.h"
#include "core/base/error.h"
#include "core/models/image_model.h"
#include "core/storage/data_files.h"
#include "ui/figures/views/data_views.h"

namespace patchscope {
namespace {

bool denoises(const Settings& values) { return !fills_in(values); }

QString decibels(const Image& image, const Image& original) {
  return QObject::tr("PSNR %1 dB").arg(psnr(image, original), 0, 'f', 2);
}

Image mask_of(const QImage& painted) {
  Image mask(painted.height(), painted.width(), 1);
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) mask.at(y, x) = qAlpha(painted.pixel(x, y)) > 0 ? 1 : 0;
  }
  if (std::ranges::max(mask.pixels) == 0) {
    throw InputError("Paint over the part of the photograph that should be filled in.");
  }
  return mask;
}

}  // namespace

bool fills_in(const Settings& values) { return values.text("restore.task") == "fill in"; }

std::vector<Setting> restore_controls(bool whole_images) {
  std::vector<Setting> controls{
      {.key = "restore.task",
       .label = "Task",
       .initial = "denoise",
       .choices = {"denoise", "fill in"},
       .help = "Remove noise from the whole photograph, or fill a region that you paint out."},
      {.key = "restore.noise",
       .label = "Add noise",
       .initial = 25,
       .high = 100,
       .help = "In 255ths of full scale. At 0 the photograph's own noise is estimated and removed.",
       .applies = denoises},
      {.key = "restore.brush",
       .label = "Brush",
       .initial = 6,
       .low = 1,
       .high = 40,
       .help = "In pixels. Paint with the left button and erase with the right, or use the arrow "
               "keys and Enter.",
       .applies = fills_in},
      {.key = "restore.grey",
       .label = "In grey",
       .initial = true,
       .help = "A grey model takes three times as long over a colour photograph."},
      {.key = "restore.size",
       .label = "Longest side",
       .initial = 1024,
       .low = 64,
       .high = 16384,
       .logarithmic = true,
       .help = "A larger photograph is shrunk first.",
       .advanced = true},
      {.key = "restore.stride",
       .label = "Stride",
       .initial = 0,
       .high = 32,
       .help = "Pixels between patches; closer is better and slower. 0 lets the model choose.",
       .advanced = true},
      {.key = "restore.effort",
       .label = "Effort",
       .initial = 1.0,
       .low = 0.1,
       .high = 30,
       .logarithmic = true,
       .help = "Multiplies the length of the sampling.",
       .advanced = true}};
  if (!whole_images) return controls;
  constexpr int kTextureBrush = 32;
  const auto never = [](const Settings&) { return false; };
  for (Setting& control : controls) {
    if (control.key == "restore.task") control.initial = "fill in";
    if (control.key == "restore.grey") control.initial = false;
    if (control.key == "restore.brush") {
      control.initial = kTextureBrush;
      control.high = 4 * kTextureBrush;
    } else if (control.key != "restore.effort") {
      control.applies = never;
    }
  }
  return controls;
}

Subject prepare_subject(const std::filesystem::path& file, const Settings& values, int downscale) {
  Subject subject{.original = load_whole_image(file), .protection = protect_inputs({file})};
  Image& image = subject.original.image;
  const int longest = std::max(image.height, image.width);
  subject.shrunk_by =
      downscale > 0 ? downscale : (longest - 1) / values.integer("restore.size") + 1;
  image = downscaled(std::move(image), subject.shrunk_by);
  if (values.flag("restore.grey")) image = with_channels(std::move(image), 1);
  subject.noise_added = denoises(values) && values.integer("restore.noise") > 0;
  subject.damaged =
      subject.noise_added ? with_noise(image, values.number("restore.noise") / 255, 0) : image;
  subject.range = DisplayRange(image);
  subject.picture = to_qimage(subject.range.apply(subject.damaged));
  return subject;
}

Restored restore_subject(const Subject& subject, const QImage& painted, const Run& run,
                         const Settings& values, std::uint64_t seed,
                         const std::function<void(QImage)>& watch, const Progress& progress) {
  Restoring options{static_cast<int>(values.integer("restore.stride")),
                    values.number("restore.effort"), seed};
  Restored result;
  Image damaged = subject.damaged;
  if (fills_in(values)) {
    const Image mask = mask_of(painted);
    damaged = painted_out(std::move(damaged), mask);
    options.watch = [&](const Image& now) { watch(to_qimage(subject.range.apply(now))); };
    result.image = fill_in(damaged, mask, run.model(), *run.preprocess, options, progress);
  } else {
    const double noise =
        subject.noise_added ? values.number("restore.noise") / 255 : estimate_noise(damaged);
    result.image = denoise(damaged, noise, run.model(), *run.preprocess, options, progress);
    result.before_note = QObject::tr("Noise of about %1 in 255").arg(255 * noise, 0, 'f', 1);
  }
  // A sample is not meant to match the lost pixels, so a PSNR would mislead.
  if (run.model().offers<ImageModel>()) {
    result.after_note = QObject::tr("Answer %1, drawn from the model given the rest").arg(seed + 1);
  } else if (fills_in(values) || subject.noise_added) {
    result.before_note = decibels(damaged, subject.original.image);
    result.after_note = decibels(result.image, subject.original.image);
  }
  result.picture = to_qimage(subject.range.apply(result.image));
  return result;
}

}  // namespace patchscope
