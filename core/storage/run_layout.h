#pragma once

#include <type_traits>

#include "core/run/run.h"

// The names under which the run file holds the fields of plain structs. Each function calls
// field(name, member) for every member, so that reading and writing cannot disagree.

namespace patchscope {

inline constexpr char kRunFormat[] = "patchscope-run";
inline constexpr std::int64_t kRunFormatVersion = 1;
/// A checkpoint or an extra has no fixed layout. This attribute lists its arrays and attributes,
/// one a line, to tell them from the user's additions.
inline constexpr char kContentsAttribute[] = "contents";

template <typename T, typename Plain>
concept Is = std::is_same_v<std::remove_const_t<T>, Plain>;

void each_field(Is<Preprocess> auto& p, auto field) {
  field("patch_height", p.shape.height);
  field("patch_width", p.shape.width);
  field("channels", p.shape.channels);
  field("pixel_scale", p.pixel_scale);
  field("scale_from_type", p.scale_from_type);
  field("scale_was_set", p.scale_was_set);
  field("peak", p.peak);
  field("reading_version", p.reading_version);
  field("srgb_to_linear", p.srgb_to_linear);
  field("log", p.log);
  field("log_floor", p.log_floor);
  field("remove_patch_mean", p.remove_patch_mean);
  field("patch_norm", p.patch_norm);
  field("as_is", p.as_is);
  field("pixelwise", p.pixelwise);
}

void each_field(Is<Snapshot> auto& snapshot, auto field) {
  field("iteration", snapshot.iteration);
  field("seconds", snapshot.seconds);
  field("patches_per_second", snapshot.patches_per_second);
}

void each_field(Is<DataFile> auto& file, auto field) {
  field("path", file.path);
  field("hash", file.hash);
}

void each_field(Is<PatchFacts> auto& facts, auto field) {
  field("checksum", facts.checksum);
  field("cluster", facts.cluster);
  field("pixel_term", facts.pixel_term);
  field("grey_level", facts.grey_level);
}

void each_field(Is<LikelihoodPoint> auto& point, auto field) {
  field("iteration", point.iteration);
  field("seconds", point.seconds);
  field("mean", point.mean);
  field("standard_error", point.standard_error);
}

void each_field(Is<Baseline> auto& baseline, auto field) {
  field("kind", baseline.kind);
  field("title", baseline.title);
  field("log_likelihood", baseline.log_likelihood);
}

void each_field(Is<Change> auto& change, auto field) {
  field("iteration", change.iteration);
  field("seconds", change.seconds);
  field("key", change.key);
  field("from", change.from);
  field("to", change.to);
}

void each_field(Is<Plan> auto& plan, auto field) {
  field("iteration", plan.iteration);
  field("end", plan.end);
  field("deadline", plan.deadline);
  field("phase", plan.phase);
  field("phase_per_step", plan.phase_per_step);
  field("progress", plan.progress);
  field("progress_per_step", plan.progress_per_step);
  field("rate_scale", plan.rate_scale);
}

void each_field(Is<Evaluation> auto& evaluation, auto field) {
  field("log_likelihood", evaluation.log_likelihood);
  field("standard_error", evaluation.standard_error);
  field("dimension", evaluation.dimension);
  field("estimator_error", evaluation.estimator_error);
  field("bias", evaluation.bias);
  field("effective_sample_size", evaluation.effective_sample_size);
  field("chains", evaluation.chains);
  field("method", evaluation.method);
  field("effort", evaluation.effort);
  field("settled", evaluation.settled);
  field("verdict", evaluation.verdict);
}

void each_field(Is<CrossCheck> auto& check, auto field) {
  field("log_likelihood", check.log_likelihood);
  field("estimator_error", check.estimator_error);
  field("bias", check.bias);
  field("method", check.method);
  field("agrees", check.agrees);
}

}  // namespace patchscope
