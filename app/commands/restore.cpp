#include <fmt/format.h>

#include <cmath>

#include "app/command.h"
#include "app/feature_options.h"
#include "core/analysis/restoration/restoration.h"
#include "core/base/error.h"
#include "core/data/image_writer.h"
#include "core/data/options.h"
#include "core/data/whole_image.h"
#include "core/models/image_model.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

/// Noise is given in 255ths of full scale, as the denoising literature gives it.
constexpr double kNoiseUnit = 1.0 / 255;

class Restore : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add("--data", &image_, "The photograph").value_name("IMAGE").required();
    options.add_output("--out", &out_, "The restored one")
        .value_name("FILE.png|.tif|.npy")
        .required();
    const Option mask =
        options.add("--mask", &mask_, "Fill in where this is white, and do not denoise")
            .value_name("IMAGE");
    const Option noise =
        options.add("--noise", &noise_, "The noise's deviation, in 255ths; estimated by default")
            .range(0.01, 255)
            .excludes(mask);
    const Option added =
        options.add("--add-noise", &added_, "Add this much noise first, and report the PSNR")
            .range(0.01, 255)
            .excludes(mask)
            .excludes(noise);
    options.add("--original", &original_, "The undamaged photograph, for the PSNR")
        .value_name("IMAGE")
        .excludes(added);
    options.add_output("--before", &before_, "Write the damaged photograph too").value_name("FILE");
    options.add("--index", &index_, "Which image of a file that holds several").range(0, 1e9);
    options.add("--grey", &grey_, "Turn colour to grey first");
    options
        .add("--stride", &options_.stride,
             "Pixels between patches; by default, a quarter to a half of a patch")
        .range(1, 64);
    options.add("--effort", &options_.effort, "Multiplies the length of the sampling")
        .range(0.1, 100)
        .show_default();
    options.add("--smooth", &options_.smooth, "Remove the fine grain from a field's filling");
    options.add("--seed", &options_.seed, "Picks the added noise and the samples");
    declare_reading(options, &assignments_);
  }

  Report run(Console& console) override {
    const Run run = load_run(run_, Reading::latest);
    const bool field = run.model().offers<ImageModel>();
    if (field && mask_.empty()) {
      throw InputError(
          "A field fills in holes, which --mask marks. To remove noise, use a model of patches, "
          "such as the preset denoise trains.");
    }
    require_image_writable(out_);
    if (!before_.empty()) require_image_writable(before_);
    // A field knows its texture at one scale only.
    const int usual = field ? DataOptions(run.settings()).downscale : 1;
    const Settings settings =
        reading_settings(Settings().set("data.downscale", usual), assignments_, run);
    const int downscale = DataOptions(settings).downscale;
    if (usual > 1 && downscale == usual) {
      console.note(
          fmt::format("The field learned at 1/{} size, so the result has that size. Add "
                      "--set data.downscale=1 for a picture that is at its scale already.",
                      usual));
    }
    const WholeImage photograph = load_whole_image(image_, index_, settings, run.preprocess.get());
    Image damaged = with_channels(photograph.image, grey_ ? 1 : photograph.image.channels);
    std::optional<Image> original;
    if (!original_.empty()) {
      original =
          with_channels(load_whole_image(original_, index_, settings, run.preprocess.get()).image,
                        damaged.channels);
    }
    if (added_ > 0) {
      original = damaged;
      damaged = with_noise(damaged, added_ * kNoiseUnit, options_.seed);
    }
    const Image mask = mask_.empty() ? Image() : load_mask(mask_, downscale);
    if (!mask_.empty()) damaged = painted_out(damaged, mask);
    const double psnr_before = original ? psnr(damaged, *original) : 0;

    Report report{.json = {{"out", out_.string()}}};
    const Image restored = mask_.empty() ? denoised(damaged, run, console, report)
                                         : fill_in(damaged, mask, run.model(), *run.preprocess,
                                                   options_, console.progress("Filling in"));
    write_image_like(out_, restored, photograph);
    if (photograph.typed == 0 && !keeps_any_range(out_, photograph)) {
      console.note(fmt::format("{} is clipped to 0 to {:g}. A .tif or .npy keeps every value.",
                               out_.string(), photograph.full_scale));
    }
    if (!before_.empty()) write_image_like(before_, damaged, photograph);
    if (original) {
      const double psnr_after = psnr(restored, *original);
      report.json.update({{"psnr_before", psnr_before}, {"psnr", psnr_after}});
      report.text += fmt::format("PSNR {:.2f} dB, from {:.2f} dB.\n", psnr_after, psnr_before);
    }
    report.text += fmt::format("Wrote {}.\n", out_.string());
    return report;
  }

 private:
  /// Masks are saved as 0 and 1 as often as 0 and 255, so the brightest value counts as white.
  /// A shrunken pixel is missing if any of its parts is.
  static Image load_mask(const std::filesystem::path& file, int downscale) {
    Image mask = with_channels(load_whole_image(file).image, 1);
    const float brightest = std::max(std::ranges::max(mask.pixels), 1e-9F);
    for (float& value : mask.pixels) value = value > brightest / 2 ? 1 : 0;
    mask = downscaled(std::move(mask), downscale);
    for (float& value : mask.pixels) value = std::ceil(value);
    return mask;
  }

  Image denoised(const Image& noisy, const Run& run, Console& console, Report& report) const {
    const double given = std::max(noise_, added_);
    const double noise = given > 0 ? given * kNoiseUnit : estimate_noise(noisy);
    report.json["noise"] = noise / kNoiseUnit;
    if (given == 0)
      report.text += fmt::format("The noise seems to be {:.1f} in 255.\n", noise / kNoiseUnit);
    if (run.preprocess->log)
      console.note("This model was trained on logs. One trained without them denoises better.");
    return denoise(noisy, noise, run.model(), *run.preprocess, options_,
                   console.progress("Denoising"));
  }

  std::filesystem::path run_;
  std::filesystem::path image_;
  std::filesystem::path out_;
  std::filesystem::path mask_;
  std::filesystem::path original_;
  std::filesystem::path before_;
  double noise_ = 0;
  double added_ = 0;
  int index_ = 0;
  bool grey_ = false;
  Restoring options_;
  std::vector<std::string> assignments_;
};

const bool kRestoreEnrolled =
    enrol<Restore>("restore", "Denoise a photograph, or fill in a part of it");

}  // namespace
}  // namespace patchscope
