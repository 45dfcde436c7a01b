#include <fmt/format.h>

#include "app/scoring_options.h"
#include "core/base/quantities.h"
#include "core/models/capabilities.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

class EvaluateCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&path_);
    scoring_.declare(options);
    options
        .add("--bounds", &bounded_count_,
             "Also bound the annealing's error on this many patches drawn from a directed model")
        .range(1, 1e5);
  }

  Report run(Console& console) override {
    const Run run = load_run(path_, Reading::latest);
    const Contender scored = scoring_.score(run, path_, console);
    const Evaluation& result = scored.evaluation;
    dimension_ = result.dimension;
    Report report{.json = {{"kind", run.model().kind()}}, .text = describe(scored)};
    report.json.update(scoring_.to_json(scored));
    if (bounded_count_ > 0) add_bounds(run.model(), result, console, report);
    if (!result.settled && !scored.pixels.degenerate && scoring_.evaluation().effort == 0) {
      console.note("The estimate has not settled. A larger --max-effort anneals for longer.");
    }
    return report;
  }

 private:
  double converted(double nats) const { return in_unit(nats, scoring_.unit(), dimension_); }
  std::string number(double nats) const {
    return fmt::format("{:.{}f}", converted(nats), scoring_.decimals());
  }
  static std::string line(std::string_view name, const std::string& value) {
    return fmt::format("{:<23}{}\n", name, value);
  }

  std::string describe_pixels(const Contender& scored) const {
    const std::optional<PixelLikelihood> pixels = pixel_likelihood(scored);
    if (!pixels)
      return line("Of the pixels", "None. " + why_no_pixel_likelihood(scored).value_or(""));
    const auto shown = [&](double nats) {
      return fmt::format("{:.{}f}", in_unit(nats, scoring_.unit(), scored.pixels.values),
                         scoring_.decimals());
    };
    return line("Of the pixels",
                fmt::format("{} ± {} {}; {:.3f} bits per pixel", shown(pixels->log_likelihood),
                            shown(pixels->standard_error), unit_name(scoring_.unit()),
                            pixels->bits_per_pixel)) +
           line("", fmt::format("({})", scored.pixels.description()));
  }

  std::string describe_error(const Contender& scored) const {
    const std::vector<double>& values = scored.evaluation.per_item;
    const ClusteredMean mean = clustered_mean(values, scored.facts);
    std::string text = fmt::format("{} over {} {}", number(mean.standard_error),
                                   count_text(mean.clusters), scored.facts.clusters);
    if (scored.facts.clusters != "patches") {
      text += fmt::format(", with {} patches in all", count_text(std::ssize(values)));
    }
    return line("Standard error",
                mean.clusters > 1 ? text : "Unknown: it needs more held-out data");
  }

  std::string describe(const Contender& scored) const {
    const Evaluation& result = scored.evaluation;
    std::string text = line("Model", scored.summary.title);
    text += line("Log-likelihood", fmt::format("{} {}, whitened", number(result.log_likelihood),
                                               unit_name(scoring_.unit())));
    text += describe_error(scored);
    if (!scored.whiten.empty() && !scored.pixels.degenerate) text += describe_pixels(scored);
    text += line("Method", result.method);
    if (!result.exact()) {
      text += line("Estimator error",
                   fmt::format("{}; too short a run {}", number(result.estimator_error),
                               bias_name(result.bias)));
      text += line("Effective sample size",
                   fmt::format("{:.1f} of {}", result.effective_sample_size, result.chains));
    }
    if (const std::optional<CrossCheck>& check = result.cross_check) {
      text += line("Cross-check", fmt::format("{} ± {} by {}", number(check->log_likelihood),
                                              number(check->estimator_error), check->method));
    }
    return text + result.verdict + "\n";
  }

  void add_bounds(const Model& model, const Evaluation& result, Console& console,
                  Report& report) const {
    report.json["bounds"] = nullptr;
    const Annealing annealing{result.effort, scoring_.evaluation().seed};
    const std::optional<Bounds> bounds =
        result.exact()
            ? std::nullopt
            : model.as<Scorer>().bounds(bounded_count_, annealing, console.progress("Bounding"));
    if (!bounds) {
      console.note(result.exact() ? "This likelihood is exact, and needs no bounds."
                                  : "Only a directed model has bidirectional bounds.");
      return;
    }
    report.json["bounds"] = {{"count", bounded_count_},
                             {"lower", converted(bounds->lower)},
                             {"upper", converted(bounds->upper)}};
    report.text += fmt::format(
        "On {} patches drawn from the model, the same annealing brackets the truth between {} and "
        "{}.\n",
        count_text(bounded_count_), number(bounds->lower), number(bounds->upper));
  }

  std::filesystem::path path_;
  ScoringOptions scoring_;
  int bounded_count_ = 0;
  int dimension_ = 1;
};

const bool kEvaluateEnrolled =
    enrol<EvaluateCommand>("evaluate", "Estimate the held-out log-likelihood, and its errors");

}  // namespace
}  // namespace patchscope
