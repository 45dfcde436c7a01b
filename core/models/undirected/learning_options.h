#pragma once

#include <string>
#include <vector>

#include "core/base/settings.h"

namespace patchscope {

enum class LearningRule { cd, pcd, fast_pcd, mpf };

/// The `train.*` settings that all undirected models share.
struct LearningOptions {
  explicit LearningOptions(const Settings& settings);

  bool paper;
  LearningRule rule;
  int tiles;  ///< Of patches in a batch, and of chains.
  int transitions;
  int leapfrog_steps;
  float target_rejection;
  float restart_fraction;
  float rate;
  int flow_iterations;
};

/// Whether `train.learner` asks for the paper's schedule.
bool follows_paper(const Settings& settings);

/// The best length of a trajectory depends on the model.
std::vector<Setting> learning_settings(int leapfrog_steps);

/// Adds `train.freeze_PART` (for σ, `train.learn_sigma`) and `train.PART_rate`. `what` names the
/// part.
void add_part_settings(const std::string& part, const std::string& what,
                       std::vector<Setting>& settings);
/// The factor by which those two settings multiply the part's rate: 0 if it is frozen.
float part_rate(const Settings& settings, const std::string& part);

}  // namespace patchscope
