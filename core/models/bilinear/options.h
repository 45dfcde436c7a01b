#pragma once

#include <vector>

#include "core/models/bilinear/parameters.h"

namespace patchscope::bilinear {

std::vector<Setting> bilinear_settings();
std::vector<Setting> linear_settings();

struct Frozen {
  bool phi = false;
  bool theta = false;
  bool psi = false;
  bool omega = false;
};

/// The settings of the linear and the bilinear model, as the learners read them.
struct Options {
  static Options bilinear(const Settings& settings);
  static Options linear(const Settings& settings);

  // The sizes are M, J and K. 0 means L for M, and M for the others.
  int size = 0;
  int c_size = 0;
  int d_size = 0;
  float sigma = 0;
  bool learn_sigma = false;
  PriorFamily family = PriorFamily::rayleigh;
  float shape = 1;
  float held_spread = 0;  ///< The norm of Ω's rows, or 0 to learn them.
  bool equal_groups = false;
  Frozen frozen;
  bool paper = false;

  float phi_rate = 0;
  float psi_rate = 0;
  float theta_rate = 0;
  float omega_rate = 0;
  float hold = 0;
  int batch_size = 0;
  int leapfrog_steps = 0;

  float step_size = 0;
  int langevin_steps = 0;
  int lbfgs_iterations = 0;
  int particles = 0;
};

/// Takes up a change from `before` to `after` of the prior or of σ.
void apply_options(const Options& before, const Options& after, Parameters& parameters);

/// Gives Ω's rows the held spread, if there is one.
void hold_spread(const Options& options, Prior& prior);

}  // namespace patchscope::bilinear
