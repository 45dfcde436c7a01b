#include "app/command.h"
#include "core/base/error.h"
#include "core/export/extension.h"
#include "core/export/samples.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

class SampleCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add("--count", &count_, "How many (default: 100, or 1 with --size)")
        .value_name("N")
        .range(1, SampleExport::kMostSamples);
    options.add("--size", &size_, "The height and width of a field's samples")
        .value_name("H W")
        .range(1, 1e9);
    options.add("--wrap", &request_.canvas.wraps,
                "Join a field's opposite edges, so that it tiles");
    options.add("--smooth", &request_.smooth, "Remove the fine grain from a field's samples");
    options.add("--effort", &request_.effort, "Multiplies the length of a field's Markov chain")
        .range(0.01, 100)
        .show_default();
    options.add("--seed", &request_.seed, "The same seed gives the same samples")
        .value_name("N")
        .range(0, 1.8e19);
    options
        .add_output("--out", &out_, "A .npy array, a .png or .tif mosaic, or with --each a folder")
        .required();
    const Option each = options.add("--each", &each_, "Write one PNG for each sample");
    options.add("--whitened", &whitened_, "Write the model's own vectors, not pixels")
        .excludes(each);
    options.add("--bits", &request_.bits, "Depth of an image").choices({"8", "16"}).show_default();
    options.add("--zoom", &request_.zoom, "Magnify images by a whole number")
        .value_name("N")
        .range(1, SampleExport::kMostZoom);
    options.add("--contrast", &contrast_, "Scale each sample of an image alone, or all alike")
        .choices({"tile", "shared"})
        .show_default();
  }

  Report run(Console& console) override {
    if (size_.size() == 2) {
      request_.canvas.height = size_[0];
      request_.canvas.width = size_[1];
      request_.count = 1;
    } else if (!size_.empty()) {
      throw InputError("--size takes a height and a width, such as --size 256 512.");
    }
    if (count_ > 0) request_.count = count_;
    request_.form = form();
    request_.rescale_each = contrast_ == "tile";
    const Run run = load_run(run_, Reading::latest);
    const std::optional<float> white =
        write_samples(out_, run.model(), *run.preprocess, request_, console.progress("Sampling"));
    Report report{
        .json = {{"out", out_.string()}, {"count", request_.count}, {"seed", request_.seed}}};
    if (white) report.json["white"] = *white;
    return report;
  }

 private:
  SampleExport::Form form() const {
    using enum SampleExport::Form;
    if (each_) return images;
    if (whitened_) return whitened;
    return require_extension(out_, {".npy", ".png", ".tif", ".tiff"}) == ".npy" ? array : mosaic;
  }

  std::filesystem::path run_;
  std::filesystem::path out_;
  SampleExport request_;
  int count_ = 0;
  std::vector<int> size_;
  std::string contrast_ = "shared";
  bool each_ = false;
  bool whitened_ = false;
};

const bool kSampleEnrolled = enrol<SampleCommand>("sample", "Draw samples from a run's model");

}  // namespace
}  // namespace patchscope
