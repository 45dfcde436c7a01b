#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/command.h"
#include "app/feature_options.h"
#include "core/base/error.h"
#include "core/export/feature_files.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

class Features : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add("--data", &data_, "Images, or items of the patch's size")
        .value_name("PATH")
        .required();
    options
        .add_output("--out", &out_,
                    "(N, F) float32; FILE.sources.csv and FILE.labels.npy go beside it")
        .value_name("FILE.npy")
        .required();
    features_.declare(options, FeatureArguments::Use::write);
  }

  Report run(Console& console) override {
    if (extension_of(out_) != ".npy")
      throw InputError(fmt::format("{} should end in .npy.", out_.string()));
    const Run run = load_run(run_, Reading::latest);
    const FeatureMap map = features_.map(run);
    const WrittenFeatures written = write_features(map, data_, out_, console.progress("Encoding"));
    for (const std::string& note : written.notes) console.note(note);

    Report report{
        .json = {{"out", out_.string()}, {"rows", written.rows}, {"features", written.columns}},
        .text = fmt::format("Wrote {} rows of {} features to {}.\n", written.rows, written.columns,
                            out_.string())};
    report.json["sources"] = written.sources_file.string();
    report.text +=
        fmt::format("{} names the file that each came from.\n", written.sources_file.string());
    if (!written.classes.empty()) {
      report.json.update({{"labels", written.labels_file.string()}, {"classes", written.classes}});
      report.text += fmt::format("Their labels are in {}: {}.\n", written.labels_file.string(),
                                 fmt::join(written.classes, ", "));
    }
    return report;
  }

 private:
  std::filesystem::path run_;
  Paths data_;
  std::filesystem::path out_;
  FeatureArguments features_;
};

const bool kFeaturesEnrolled = enrol<Features>("features", "Write a model's features of images");

}  // namespace
}  // namespace patchscope
