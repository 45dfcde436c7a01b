#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/training/journal.h"

namespace patchscope {

/// The side job that feeds a run's likelihood curve and fits its baselines, on a thread of its own.
/// It sees only snapshots, so it cannot change what is learned.
class Monitor {
 public:
  /// `share` is how much of the CPU it may use.
  Monitor(Journal& journal, std::shared_ptr<const Matrix> data, double share);

 private:
  void work(const std::stop_token& stop);
  void score_latest(const Journal::Subject& subject, const std::stop_token& stop);
  /// One step of the next baseline's fit.
  void advance_baseline(const std::stop_token& stop);

  Journal& journal_;
  std::shared_ptr<const Matrix> data_;
  double share_;
  Matrix patches_;
  std::vector<std::string> missing_baselines_;
  std::unique_ptr<Learner> baseline_;
  std::int64_t baseline_steps_ = 0;
  std::jthread thread_;
};

}  // namespace patchscope
