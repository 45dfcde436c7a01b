#include "app/scoring_options.h"

#include <fmt/format.h>

#include <set>

#include "app/feature_options.h"
#include "core/base/error.h"
#include "core/data/dataset.h"
#include "core/data/full_scale.h"
#include "core/numeric/mean_and_error.h"
#include "core/run/contender.h"

namespace patchscope {
namespace {

/// The first of `files` that the run was trained on, under any name, or null.
const FileReport* first_trained_on(const std::vector<FileReport>& files, const Run& run) {
  const auto is_test = [&](const std::filesystem::path& file) {
    const auto holds = [&](const std::filesystem::path& folder) {
      return !file.lexically_relative(folder).string().starts_with("..");
    };
    const auto held_out = [](const std::filesystem::path& name) {
      return PartName(name).part > Part::train;
    };
    return std::ranges::any_of(run.data.test, holds) || held_out(file.filename()) ||
           std::ranges::any_of(run.data.train, [&](const auto& folder) {
             return holds(folder) && std::ranges::any_of(file.lexically_relative(folder), held_out);
           });
  };
  std::set<std::string> hashes;
  for (const DataFile& file : run.patches->files) {
    if (!is_test(file.path)) hashes.insert(file.hash);
  }
  const auto found =
      std::ranges::find_if(files, [&](const FileReport& f) { return hashes.contains(f.hash); });
  return found == files.end() ? nullptr : &*found;
}

Json pixels_json(const Contender& contender, LikelihoodUnit unit) {
  const std::optional<PixelLikelihood> pixels = pixel_likelihood(contender);
  if (!pixels) {
    return {{"log_likelihood_pixels", nullptr},
            {"standard_error_pixels", nullptr},
            {"bits_per_pixel", nullptr},
            {"pixel_density", why_no_pixel_likelihood(contender).value_or("")},
            {"per_item_pixels", nullptr}};
  }
  const auto convert = [&](double nats) { return in_unit(nats, unit, contender.pixels.values); };
  std::vector<double> per_item(pixels->per_item.size());
  std::ranges::transform(pixels->per_item, per_item.begin(), convert);
  return {{"log_likelihood_pixels", convert(pixels->log_likelihood)},
          {"standard_error_pixels", convert(pixels->standard_error)},
          {"bits_per_pixel", pixels->bits_per_pixel},
          {"pixel_density", fmt::format("The density of {}.", contender.pixels.description())},
          {"per_item_pixels", per_item}};
}

}  // namespace

void ScoringOptions::declare(Options& options) {
  options.add("--data", &data_, "What to score (default: the run's own held-out patches)")
      .value_name("PATH");
  declare_reading(options, &assignments_);
  options
      .add("--count", &count_,
           "The most patches to score (default: every whole item, or 1,000 from images)")
      .range(1, 1e7);
  const Option effort =
      options
          .add("--effort", &evaluation_.effort,
               "Anneal at this one length, where 1 is a quick look (default: until it settles)")
          .range(0.1, 1e4);
  options.add("--max-effort", &evaluation_.max_effort, "The length at which to give up settling")
      .range(1, 1e4)
      .show_default()
      .excludes(effort);
  options.add("--tolerance", &evaluation_.tolerance, "In nats: estimates this close agree")
      .range(1e-3, 100)
      .show_default();
  options.add("--no-cross-check", &no_cross_check_, "Skip the second, independent estimate");
  options.add("--seed", &evaluation_.seed, "Of the annealing").show_default();
  options.add("--units", &unit_, "nats per patch, or bits per dimension")
      .choices({"nats", "bits"})
      .show_default();
}

Contender ScoringOptions::score(const Run& run, const std::filesystem::path& file,
                                Console& console) const {
  Contender contender = contender_of(run, {});
  contender.name = file.string();
  const Settings settings = reading_settings(for_later_data(run.settings(), *run.preprocess),
                                             assignments_, run, {"data.margin", "data.seed"});
  if (!data_.empty()) {
    Patches patches =
        load_patches(data_, *run.preprocess, settings, count_, console.progress("Loading"));
    for (const std::string& note : patches.notes) console.note(note);
    if (const FileReport* seen = first_trained_on(patches.files, run)) {
      console.note(fmt::format("{} was trained on {}, so this score is not held out.",
                               file.string(), seen->path.string()));
    }
    contender.held_out = std::move(patches.whitened);
    contender.facts = std::move(patches.facts);
  } else if (contender.held_out.empty()) {
    throw InputError(
        fmt::format("{} holds no held-out patches. Name some with --data.", file.string()));
  } else if (contender.facts.patches.empty() && !run.preprocess->as_is) {
    console.note(fmt::format(
        "{} does not record where its held-out patches lie. If they overlap, as those of a few "
        "images do, the standard error is too small. --data gives an error over images or regions.",
        file.string()));
  }
  if (count_ > 0) contender.keep_first(count_);
  EvaluationOptions options = evaluation_;
  options.cross_check = !no_cross_check_;
  contender.score(run.model(), options, console.progress("Scoring " + file.filename().string()));
  return contender;
}

LikelihoodUnit ScoringOptions::unit() const {
  return unit_ == "bits" ? LikelihoodUnit::bits_per_dimension : LikelihoodUnit::nats_per_patch;
}

Json ScoringOptions::to_json(const Contender& contender) const {
  const Evaluation& evaluation = contender.evaluation;
  const auto convert = [&](double nats) { return in_unit(nats, unit(), evaluation.dimension); };
  Json json{
      {"log_likelihood", convert(evaluation.log_likelihood)},
      {"standard_error", convert(evaluation.standard_error)},
      {"error_over", contender.facts.clusters},
      {"clusters", clustered_mean(evaluation.per_item, contender.facts).clusters},
      {"standard_error_over_patches", convert(mean_and_error(evaluation.per_item).standard_error)},
      {"unit", unit_name(unit())},
      {"count", evaluation.per_item.size()},
      {"dimension", evaluation.dimension},
      {"exact", evaluation.exact()},
      {"settled", evaluation.settled},
      {"estimator_error", convert(evaluation.estimator_error)},
      {"bias", bias_name(evaluation.bias)},
      {"effective_sample_size", evaluation.effective_sample_size},
      {"chains", evaluation.chains},
      {"method", evaluation.method},
      {"effort", evaluation.effort},
      {"last_change", nullptr},
      {"cross_check", nullptr},
      {"verdict", evaluation.verdict},
      {"per_item", Json::array()}};
  if (evaluation.last_change) json["last_change"] = convert(*evaluation.last_change);
  if (const std::optional<CrossCheck>& check = evaluation.cross_check) {
    json["cross_check"] = {{"log_likelihood", convert(check->log_likelihood)},
                           {"estimator_error", convert(check->estimator_error)},
                           {"bias", bias_name(check->bias)},
                           {"method", check->method},
                           {"agrees", check->agrees}};
  }
  Json& per_item = json["per_item"];
  for (const double nats : evaluation.per_item) per_item.push_back(convert(nats));
  json.update(pixels_json(contender, unit()));
  return json;
}

}  // namespace patchscope
