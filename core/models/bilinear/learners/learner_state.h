#pragma once

#include "core/models/bilinear/learners/options.h"
#include "core/models/family.h"

namespace patchscope::bilinear {

/// The parameters that either learner moves, kept in step with the live settings.
class LearnerState {
 public:
  /// Throws InputError if the data have no variance.
  explicit LearnerState(const LearnerStart& start);

  /// Takes up the live settings, and returns whether they changed the prior's density.
  bool configure(const Settings& settings);
  bool equal_groups() const;
  ModelPtr model() const;

  void store(Record& state) const;
  void restore(const Record& state);

  Options options;
  Parameters parameters;

 private:
  PriorPtr chosen_prior() const;
  /// The arrays of every prior so far, so that Ω outlasts a spell under an independent one.
  Record learned_arrays() const;

  Settings settings_;
  PriorStart prior_start_;
};

}  // namespace patchscope::bilinear
