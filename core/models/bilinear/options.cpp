#include "core/models/bilinear/options.h"

#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

Options shared_options(const Settings& settings) {
  Options options;
  options.size = settings.integer("model.size");
  options.sigma = settings.number("model.sigma");
  options.learn_sigma = settings.flag("train.learn_sigma");
  options.frozen.phi = settings.flag("train.freeze_phi");
  options.phi_rate = settings.number("train.rate");
  options.batch_size = settings.integer("train.batch_size");
  options.leapfrog_steps = settings.integer("train.leapfrog_steps");
  return options;
}

}  // namespace

Options Options::linear(const Settings& settings) {
  Options options = shared_options(settings);
  options.frozen.theta = options.frozen.psi = options.frozen.omega = true;
  return options;
}

Options Options::bilinear(const Settings& settings) {
  Options options = shared_options(settings);
  options.c_size = settings.integer("model.c_size");
  options.d_size = settings.integer("model.d_size");
  options.family = prior_family(settings.text("model.prior"));
  if (const std::string name = shape_name(options.family); !name.empty()) {
    options.shape = settings.number("model." + name);
  } else if (settings.flag("model.hold_spread")) {
    options.held_spread = settings.number("model.spread");
  }
  options.frozen.theta = settings.flag("train.freeze_theta");
  options.frozen.psi = settings.flag("train.freeze_psi");
  options.frozen.omega = settings.flag("train.freeze_omega");
  const std::string& strengths = settings.text("model.group_strengths");
  options.equal_groups =
      strengths == "auto" ? options.family == PriorFamily::exponential : strengths == "equal";
  options.paper = settings.text("train.learner") == "paper";
  options.psi_rate = settings.number("train.psi_rate");
  options.theta_rate = settings.number("train.theta_rate");
  options.omega_rate = settings.number("train.omega_rate");
  options.hold = settings.number("train.hold");
  options.step_size = settings.number("train.step_size");
  options.langevin_steps = settings.integer("train.langevin_steps");
  options.lbfgs_iterations = settings.integer("train.lbfgs_iterations");
  options.particles = settings.integer("train.particles");
  return options;
}

void apply_options(const Options& before, const Options& after, Parameters& parameters) {
  // A learned σ has left its setting behind, and returns only if the user asks.
  if (!after.learn_sigma || after.sigma != before.sigma) parameters.sigma = after.sigma;
  parameters.prior.family = after.family;
  parameters.prior.shape = after.shape;
  if (after.held_spread != before.held_spread) hold_spread(after, parameters.prior);
}

void hold_spread(const Options& options, Prior& prior) {
  if (options.held_spread == 0) return;
  std::vector<float> factors = row_norms(prior.omega);
  for (float& factor : factors) factor = options.held_spread / factor;
  scale_rows(prior.omega, factors);
}

}  // namespace patchscope::bilinear
