#include "core/run/applied.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/error.h"
#include "core/base/quantities.h"
#include "core/data/full_scale.h"
#include "core/models/capabilities.h"

namespace patchscope {
namespace {

constexpr int kScoredPatches = 128;

}  // namespace

const Record* current_extra(const Run& run, const char* name) {
  const auto found = run.extras.find(name);
  if (found == run.extras.end()) return nullptr;
  const Settings& attributes = found->second->attributes;
  // A live change alters the model of a paused run too.
  const bool current = attributes.contains("iteration") &&
                       attributes.at("iteration") == Value(run.latest->iteration) &&
                       (!attributes.contains("changes") ||
                        attributes.at("changes") == Value(std::ssize(run.changes)));
  return current ? found->second.get() : nullptr;
}

FeatureMap feature_map(const Run& run, const FeatureOptions& options, int depth) {
  FeatureMap map{run.latest->model, run.preprocess, for_later_data(run.settings(), *run.preprocess),
                 options};
  if (depth == 0) return map;
  const Record* stack = current_extra(run, kStackExtra);
  if (stack == nullptr) {
    throw InputError(
        run.extras.contains(kStackExtra)
            ? "The model has changed since its stack of RBMs was made. Train the stack again."
            : "This run has no stack of RBMs. Train one first, with `stack` or on the Apply page.");
  }
  map.stack = std::make_shared<RbmStack>(RbmStack::from_record(*stack));
  if (depth > std::ssize(map.stack->layers)) {
    throw InputError(fmt::format("The stack has no layer {}; its top one is {}.", depth,
                                 map.stack->layers.size()));
  }
  map.options = FeatureOptions::from_attributes(stack->attributes);
  map.depth = depth;
  return map;
}

FeatureMap feature_map(const Run& run) { return feature_map(run, FeatureOptions(run.settings())); }

std::shared_ptr<const Record> stack_extra(const Run& run, const RbmStack& stack,
                                          const FeatureOptions& options) {
  Record record = stack.record();
  record.attributes = options.attributes();
  record.attributes.set("iteration", run.latest->iteration).set("changes", std::ssize(run.changes));
  return std::make_shared<Record>(std::move(record));
}

std::vector<int> stack_sizes(const Run& run) {
  std::vector<int> sizes;
  const Record* stack = current_extra(run, kStackExtra);
  while (stack != nullptr) {
    const auto weights = stack->matrices.find(fmt::format("W{}", sizes.size() + 1));
    if (weights == stack->matrices.end()) break;
    sizes.push_back(weights->second.cols());
  }
  return sizes;
}

std::shared_ptr<const Record> classification_extra(const Run& run, const ClassificationTask& task,
                                                   const Classification& result,
                                                   const Progress& progress) {
  Record record;
  record.attributes.set("iteration", run.latest->iteration)
      .set("accuracy", result.accuracy)
      .set("standard_error", result.standard_error())
      .set("protocol",
           fmt::format("{}, {} labels, {} test images", classifier_kind(task.classifier).title,
                       count_text(result.labels), count_text(result.tested)));
  if (const Matrix& held_out = run.patches->held_out; !held_out.empty()) {
    const Matrix scored = held_out.row_range(0, std::min(held_out.rows(), kScoredPatches));
    const std::vector<double> nats =
        run.model().as<Scorer>().log_likelihood(scored, {}, progress).per_item;
    record.attributes.set("log_likelihood",
                          std::accumulate(nats.begin(), nats.end(), 0.0) / nats.size());
  }
  return std::make_shared<Record>(std::move(record));
}

std::optional<StoredAccuracy> stored_accuracy(const Run& run) {
  const auto found = run.extras.find(kClassificationExtra);
  if (found == run.extras.end()) return std::nullopt;
  const Settings& held = found->second->attributes;
  try {
    StoredAccuracy stored{held.number("accuracy"), held.number("standard_error"),
                          held.text("protocol")};
    if (held.contains("log_likelihood")) {
      stored.log_likelihood = held.number("log_likelihood");
    }
    return stored;
  } catch (const InputError&) {
    return std::nullopt;  // A file that was edited elsewhere only loses this point.
  }
}

}  // namespace patchscope
