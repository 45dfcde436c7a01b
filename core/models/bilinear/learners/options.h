#pragma once

#include <vector>

#include "core/models/bilinear/parameters.h"

namespace patchscope::bilinear {

/// The range of σ, whether it is set or learned.
inline constexpr double kLeastSigma = 0.005;
inline constexpr double kMostSigma = 10;

std::vector<Setting> bilinear_settings();
std::vector<Setting> linear_settings();

struct Frozen {
  bool phi = false;
  bool theta = false;
  bool psi = false;
};

/// The settings of the linear and the bilinear model, as the learners read them.
struct Options {
  explicit Options(const Settings& settings);

  bool linear;
  // The sizes are M, J and K. 0 means L for M, and M for the others.
  int size = 0;
  int c_size = 0;
  int d_size = 0;
  float sigma = 0;
  bool learn_sigma = false;
  std::optional<bool> equal_groups;  ///< Empty to leave it to the prior.
  bool signed_groups = false;
  Frozen frozen;
  bool paper = false;

  float phi_rate = 0;
  float psi_rate = 0;
  float theta_rate = 0;
  float hold = 0;
  int batch_size = 0;
  int leapfrog_steps = 0;

  float step_size = 0;
  int langevin_steps = 0;
  int lbfgs_iterations = 0;
  int particles = 0;
};

}  // namespace patchscope::bilinear
