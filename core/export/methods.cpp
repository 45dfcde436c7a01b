#include "core/export/methods.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/quantities.h"
#include "core/config/schema.h"
#include "core/run/contender.h"

namespace patchscope {
namespace {

constexpr std::size_t kMostListedFiles = 12;
constexpr char kAnnealingReference[] =
    "R. Neal. Annealed importance sampling. Statistics and Computing, 11(2):125–139, 2001.";

std::string counted(std::int64_t count, const std::string& noun) {
  return count_text(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string nats_text(double nats) {
  return fmt::format("{}{:.2f}", nats < 0 ? "−" : "", std::abs(nats));
}

std::string shape_text(const PatchShape& shape) {
  return fmt::format("{} × {} {}", shape.width, shape.height,
                     shape.channels == 3 ? "colour" : "grey");
}

std::string in_a_list(std::vector<std::string> parts) {
  if (parts.size() < 2) return parts.empty() ? "" : parts.front();
  const std::string last = parts.back();
  parts.pop_back();
  return fmt::format("{} and {}", fmt::join(parts, ", "), last);
}

bool is_dequantised(const Run& run) {
  const auto is_quantised = [](const PatchFacts& patch) { return patch.grey_level < 1; };
  return run.settings().contains("data.dequantise") && run.settings().flag("data.dequantise") &&
         std::ranges::any_of(run.patches->facts.patches, is_quantised);
}

std::string data_sentences(const Run& run) {
  const Preprocess& preprocess = *run.preprocess;
  const RunPatches& patches = *run.patches;
  if (patches.training_count == 0) return {};
  const std::string counts =
      fmt::format("{} for training and {} held out", count_text(patches.training_count),
                  count_text(patches.held_out.rows()));
  if (run.truth) return fmt::format("The data were drawn from a known model, {}. ", counts);

  std::string text = fmt::format("We took {} patches from {}, {}. ", shape_text(preprocess.shape),
                                 counted(std::ssize(patches.files), "file"), counts);
  std::vector<std::string> steps;
  if (is_dequantised(run))
    steps.emplace_back("added uniform noise of one grey level to each pixel");
  if (preprocess.srgb_to_linear) steps.emplace_back("converted sRGB to linear intensity");
  if (preprocess.log) {
    steps.push_back(
        fmt::format("took the logarithm of each pixel (with a floor at {:.2g} of full scale)",
                    preprocess.log_floor));
  }
  if (preprocess.remove_patch_mean) steps.emplace_back("subtracted each patch’s own mean");
  if (preprocess.patch_norm > 0)
    steps.push_back(fmt::format("scaled each patch to a norm of {:.3g}", preprocess.patch_norm));
  if (std::ranges::any_of(preprocess.mean, [](float value) { return value != 0; })) {
    steps.emplace_back("subtracted the training mean");
  }
  const Settings& settings = run.settings();
  if (preprocess.pixelwise) {
    steps.emplace_back(preprocess.shape.channels == 3
                           ? "decorrelated the colours and scaled the first axis to unit variance"
                           : "scaled the pixels to unit variance");
  } else if (!settings.contains("data.whitening") || settings.text("data.whitening") != "none") {
    steps.push_back(fmt::format("whitened to {} dimensions, which keep {:.1f}% of the variance",
                                preprocess.dimension(), 100 * preprocess.variance_kept()));
  }
  return steps.empty() ? text : text + "We " + in_a_list(steps) + ". ";
}

std::string training_sentences(const Run& run) {
  if (run.latest->iteration == 0) return {};
  std::vector<std::string> how;
  for (const auto& [key, name] : {std::pair("train.learner", "learner"),
                                  {"train.rule", "learning rule"},
                                  {"train.seed", "seed"}}) {
    if (run.settings().contains(key))
      how.push_back(fmt::format("{}: {}", name, to_text(run.settings().at(key))));
  }
  std::string text = fmt::format("It was trained with Patchscope for {}, in {:.0f} s ({}). ",
                                 counted(run.latest->iteration, "iteration"), run.latest->seconds,
                                 fmt::join(how, "; "));
  if (!run.changes.empty()) {
    text +=
        fmt::format("Settings were changed {} during training. ",
                    run.changes.size() == 1 ? "once" : counted(std::ssize(run.changes), "time"));
  }
  return text;
}

/// `how` says how the figure was computed.
std::string likelihood_sentences(const Contender& scored, const std::string& how) {
  if (scored.pixels.degenerate) return "No likelihood is given. " + scored.pixels.obstacle + " ";
  const Evaluation& evaluation = scored.evaluation;
  std::string text = fmt::format(
      "{} log-likelihood of {} held-out patches, {}, is {} ± {:.2f} nats per patch in the model’s "
      "own space (mean and standard error over {} {}). ",
      evaluation.settled ? "The" : "A provisional figure for the",
      count_text(std::ssize(evaluation.per_item)), how, nats_text(evaluation.log_likelihood),
      evaluation.standard_error,
      count_text(clustered_mean(evaluation.per_item, scored.facts).clusters),
      scored.facts.clusters);
  const std::optional<PixelLikelihood> pixels = pixel_likelihood(scored);
  if (pixels && !scored.whiten.empty()) {
    text += fmt::format(
        "For the pixels, as fractions of full scale, that makes {} ± {:.2f} nats, or {:.3f} bits "
        "per "
        "pixel, as the density of {}. ",
        nats_text(pixels->log_likelihood), pixels->standard_error, pixels->bits_per_pixel,
        scored.pixels.description());
  }
  if (evaluation.settled) return text;
  return text + fmt::format(
                    "This estimate has not been shown to settle under longer annealing, and "
                    "probably {} the likelihood by an unknown amount. ",
                    bias_name(evaluation.bias));
}

}  // namespace

Methods describe_methods(const Run& run, const Evaluation* evaluation) {
  Methods methods;
  const auto cite = [&](const std::string& source) {
    if (source.empty()) return std::string();
    const std::string number = fmt::format("[{}]", methods.references.size() + 1);
    methods.references.push_back(number + " " + source);
    return " " + number;
  };
  const Summary summary = run.model().summary();
  methods.text = data_sentences(run);
  const std::string domain = run.preprocess->pixelwise
                                 ? "images of any size"
                                 : fmt::format("{} dimensions", run.model().dimension());
  methods.text += fmt::format("The model is “{}”{}, of size {}, over {}. ", summary.title,
                              cite(summary.citation), summary.size, domain);
  methods.text += training_sentences(run);
  if (evaluation) {
    const std::string how = evaluation->exact()
                                ? "computed exactly"
                                : fmt::format("estimated by annealed importance sampling{} ({})",
                                              cite(kAnnealingReference), evaluation->method);
    methods.text += likelihood_sentences(contender_of(run, *evaluation), how);
  }
  methods.text.pop_back();
  return methods;
}

Table data_table(const Run& run) {
  const RunPatches& patches = *run.patches;
  const Preprocess& preprocess = *run.preprocess;
  Table table{.headings = {"Item", "Value"}};
  table.rows = {{"Patches", shape_text(preprocess.shape)},
                {"For training", count_text(patches.training_count)},
                {"Held out", count_text(patches.held_out.rows())},
                {"Dimensions kept",
                 fmt::format("{} of {}, with {:.1f}% of the variance", preprocess.dimension(),
                             preprocess.shape.size(), 100 * preprocess.variance_kept())}};
  if (!patches.hash.empty()) table.rows.push_back({"Hash of the patches", patches.hash});
  for (std::size_t i = 0; i < std::min(patches.files.size(), kMostListedFiles); ++i) {
    const DataFile& file = patches.files[i];
    const std::string name = std::filesystem::path(file.path).filename();
    table.rows.push_back({i == 0 ? "Files" : "", fmt::format("{} ({})", name, file.hash)});
  }
  if (patches.files.size() > kMostListedFiles) {
    table.rows.push_back({"", fmt::format("and {} more", patches.files.size() - kMostListedFiles)});
  }
  return table;
}

Table settings_table(const Run& run) {
  const Settings& settings = run.settings();
  Table table{.headings = {"Key", "Setting", "Value"}};
  for (const Setting& setting : declarations(run.model().kind())) {
    if (!settings.contains(setting.key) || (setting.applies && !setting.applies(settings)))
      continue;
    table.rows.push_back({setting.key, setting.label, to_text(settings.at(setting.key))});
  }
  return table;
}

Table changes_table(const Run& run) {
  Table table{.headings = {"Iteration", "Key", "From", "To"}};
  for (const Change& change : run.changes) {
    table.rows.push_back({static_cast<double>(change.iteration), change.key, to_text(change.from),
                          to_text(change.to)});
  }
  return table;
}

Table likelihood_table(const Run& run, const Evaluation& evaluation) {
  Table table{.headings = {"Model", "Nats per patch", "Scored on"}};
  table.rows.push_back(
      {run.model().summary().title,
       fmt::format("{} ± {:.2f}", nats_text(evaluation.log_likelihood), evaluation.standard_error),
       count_text(std::ssize(evaluation.per_item)) + " held-out patches" +
           (evaluation.settled ? "" : "; not settled")});
  for (const Baseline& baseline : run.baselines) {
    table.rows.push_back(
        {baseline.title, nats_text(baseline.log_likelihood), "The curve’s subset"});
  }
  return table;
}

}  // namespace patchscope
