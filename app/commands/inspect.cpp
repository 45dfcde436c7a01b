#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/command.h"
#include "app/settings_options.h"
#include "core/base/error.h"
#include "core/base/quantities.h"
#include "core/data/contact_sheet.h"
#include "core/data/dump.h"
#include "core/data/image_writer.h"
#include "core/data/survey.h"
#include "core/data/whitening.h"

namespace patchscope {
namespace {

void describe_file(const FileReport& file, Report& report) {
  Json entry{{"path", file.path.string()}, {"used", file.used()}};
  if (!file.used()) {
    entry["problem"] = file.problem;
    report.text += fmt::format("{}: skipped. {}\n", file.path.string(), file.problem);
    report.json["files"].push_back(entry);
    return;
  }
  const PixelCounts& pixels = file.pixels;
  entry.update({{"format", file.format},
                {"bytes", file.bytes},
                {"hash", file.hash},
                {"test", file.test},
                {"images", file.images},
                {"height", file.shape.height},
                {"width", file.shape.width},
                {"channels", file.shape.channels},
                {"full_scale", file.full_scale > 0 ? Json(file.full_scale) : Json()},
                {"minimum", pixels.low},
                {"maximum", pixels.high},
                {"nan", pixels.nan},
                {"transparent", pixels.transparent},
                {"infinite", pixels.infinite},
                {"zero", pixels.zero},
                {"saturated", pixels.saturated},
                {"flat_images", pixels.flat_images}});
  report.json["files"].push_back(entry);
  const std::string odd = odd_pixels_text(pixels);
  report.text += fmt::format("{}: {}; {}; {:g} to {:g}{}{}{}\n", file.path.string(), file.format,
                             contents_text(file), pixels.low, pixels.high, odd.empty() ? "" : "; ",
                             odd, file.test ? "; test data" : "");
}

std::string bar_of(double share) {
  return std::string(std::lround(40 * std::clamp(share, 0.0, 1.0)), '#');
}

void describe_histogram(const Matrix& patches, Report& report) {
  constexpr int kBins = 12;
  const auto [low, high] = std::ranges::minmax(patches.values());
  const double width = high > low ? (1.0 * high - low) / kBins : 1;
  std::vector<int> counts(kBins);
  for (const double value : patches.values())
    ++counts[std::min<int>((value - low) / width, kBins - 1)];
  report.json["histogram"] = {{"low", low}, {"high", high}, {"counts", counts}};
  report.text += fmt::format("\nPixels of {} patches, as shares of full scale\n", patches.rows());
  for (int bin = 0; bin < kBins; ++bin) {
    report.text += fmt::format("{:9.3f} {}\n", low + (bin + 0.5) * width,
                               bar_of(1.0 * counts[bin] / std::ranges::max(counts)));
  }
}

void describe_spectrum(const Preprocess& preprocess, Report& report) {
  const std::vector<float>& values = preprocess.eigenvalues;
  report.json["eigenvalues"] = values;
  report.text += "\nComponent  Eigenvalue  Variance so far\n";
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (std::size_t count = 1; count <= values.size(); count *= 2) {
    const double share = std::accumulate(values.begin(), values.begin() + count, 0.0) / total;
    report.text += fmt::format("{:9} {:11.3e} {:7.2f}% {}\n", count, values[count - 1], 100 * share,
                               bar_of(share));
  }
}

void describe_patches(const Dataset& data, Report& report) {
  const Preprocess& preprocess = data.preprocess;
  const PatchShape& shape = preprocess.shape;
  report.json.update({{"patch_shape", {shape.height, shape.width, shape.channels}},
                      {"full_scale", preprocess.pixel_scale},
                      {"training_patches", data.train->rows()},
                      {"held_out_patches", data.held_out->rows()},
                      {"flat_patches", data.flat_patches},
                      {"components", components_kept(preprocess)},
                      {"variance_kept", preprocess.variance_kept()},
                      {"classes", data.classes},
                      {"notes", data.notes}});
  describe_histogram(data.examples, report);
  describe_spectrum(preprocess, report);
  report.text += fmt::format("\n{} training and {} held-out patches of {} × {}. ",
                             count_text(data.train->rows()), count_text(data.held_out->rows()),
                             shape.width, shape.height);
  report.text += preprocess.pixelwise
                     ? "Each pixel is standardised alone, and all are kept.\n"
                     : fmt::format("{} components keep {:.2f}% of the variance.\n",
                                   components_kept(preprocess), 100 * preprocess.variance_kept());
  if (data.flat_patches > 0) {
    report.text +=
        fmt::format("{} flat patches were drawn and left out.\n", count_text(data.flat_patches));
  }
  if (!data.classes.empty()) report.text += fmt::format("{} classes.\n", data.classes.size());
}

Report describe_files(const std::vector<FileReport>& files) {
  Report report;
  std::int64_t images = 0;
  for (const FileReport& file : files) {
    describe_file(file, report);
    images += file.images;
  }
  report.json["images"] = images;
  report.json["skipped"] = std::ranges::count(files, false, &FileReport::used);
  return report;
}

class Inspect : public Command {
 public:
  void declare(Options& options) override {
    options.add("paths", &paths_, "Files and folders").value_name("PATH").required();
    const Option dump =
        options.add_output("--dump", &dump_, "Write the decoded pixels, and cut no patches")
            .value_name("FILE.npy");
    options.add_output("--picture", &picture_, "Draw thumbnails, and patches after each step")
        .value_name("FILE.png")
        .excludes(dump);
    chosen_.declare(options);
  }

  Report run(Console& console) override {
    const Settings settings = chosen_.resolved();
    if (!picture_.empty()) require_image_writable(picture_);
    if (!dump_.empty()) {
      const auto files = dump_pixels(paths_, settings, dump_, console.progress("Reading"));
      for (const std::string& line : file_notes(files)) console.note(line);
      return describe_files(files);
    }
    try {
      return survey(settings, console);
    } catch (const InputError& error) {
      // Files that do not suit settings which the user never chose are still worth a report.
      const bool chose =
          !chosen_.preset.empty() || !chosen_.config.empty() || !chosen_.assignments.empty();
      if (chose || !picture_.empty()) throw;
      const auto files = report_files(paths_, settings, console.progress("Reading"));
      for (const std::string& line : file_notes(files)) console.note(line);
      Report report = describe_files(files);
      report.json["problem"] = error.what();
      report.text +=
          fmt::format("\nThe default settings cannot train on these. {}\n", error.what());
      return report;
    }
  }

 private:
  Report survey(const Settings& settings, Console& console) const {
    const Dataset data = load_dataset(paths_, {}, settings, console.progress("Reading"));
    for (const std::string& line : data.notes) console.note(line);
    if (!picture_.empty()) {
      write_image(picture_, contact_sheet(data, settings, console.progress("Drawing")));
    }
    Report report = describe_files(data.files);
    describe_patches(data, report);
    const MemoryEstimate memory = estimate_memory(data.files, settings);
    report.json["memory_bytes"] = {{"loading", std::llround(memory.loading)},
                                   {"training", std::llround(memory.training)}};
    report.text += fmt::format("The data take about {} while loading, and {} afterwards.\n",
                               size_text(memory.loading), size_text(memory.training));
    return report;
  }

  Paths paths_;
  std::filesystem::path dump_;
  std::filesystem::path picture_;
  SettingsOptions chosen_;
};

const bool kInspectEnrolled =
    enrol<Inspect>("inspect", "Report on data files and the patches that they give");

}  // namespace
}  // namespace patchscope
