#pragma once

#include "app/command.h"
#include "core/analysis/comparison.h"
#include "core/run/run.h"

namespace patchscope {

/// What `evaluate` and `compare` share: the patches to score, the annealing and the unit.
class ScoringOptions {
 public:
  void declare(Options& options);

  /// Scores a run on `--data`, or else on its own held-out patches. Throws InputError.
  Contender score(const Run& run, const std::filesystem::path& file, Console& console) const;

  const EvaluationOptions& evaluation() const { return evaluation_; }
  LikelihoodUnit unit() const;
  /// The number of decimals that suits the unit.
  int decimals() const { return unit() == LikelihoodUnit::nats_per_patch ? 2 : 4; }

  /// The keys that both subcommands print for a run, in the unit.
  Json to_json(const Contender& contender) const;

 private:
  std::vector<std::filesystem::path> data_;
  std::vector<std::string> assignments_;
  int count_ = 0;
  EvaluationOptions evaluation_;
  bool no_cross_check_ = false;
  std::string unit_ = "nats";
};

}  // namespace patchscope
