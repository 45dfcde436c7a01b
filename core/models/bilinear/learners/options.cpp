#include "core/models/bilinear/learners/options.h"

#include <algorithm>

namespace patchscope::bilinear {
namespace {

bool by_paper(const Settings& settings) {
  if (!settings.contains("train.learner")) return false;
  const std::int64_t c_size = settings.integer("model.c_size");
  return settings.text("train.learner") == "paper" ||
         (c_size > 0 && c_size < settings.integer("model.size"));
}
bool by_fast(const Settings& settings) { return !by_paper(settings); }

Setting freeze(const std::string& name, const std::string& symbol) {
  return {.key = "train.freeze_" + name,
          .label = "Freeze " + symbol,
          .initial = false,
          .help = "Keeps " + symbol + " as it is while the rest learns.",
          .section = Section::learning,
          .live = true};
}

/// A live number of the Learning section, folded away.
Setting tuning(std::string key, std::string label, Value initial, double low, double high,
               std::string help, bool (*applies)(const Settings&)) {
  return {.key = std::move(key),
          .label = std::move(label),
          .initial = std::move(initial),
          .low = low,
          .high = high,
          .logarithmic = low > 0,
          .help = std::move(help),
          .section = Section::learning,
          .live = true,
          .advanced = true,
          .applies = applies};
}

Setting common(Setting setting) {
  setting.advanced = false;
  return setting;
}

Setting fixed(Setting setting) {
  setting.live = false;
  return setting;
}

Setting size_setting(std::string key, std::string label, std::string symbol, std::string help) {
  const bool advanced = symbol != "M";
  return {.key = std::move(key),
          .label = std::move(label),
          .symbol = std::move(symbol),
          .initial = 0,
          .high = kLargestSize,
          .help = std::move(help),
          .advanced = advanced};
}

/// Appends the priors' own settings of one section, each key once.
void add_prior_settings(Section section, std::vector<Setting>& all) {
  for (const PriorType& type : prior_types()) {
    for (const Setting& setting : type.settings) {
      const bool listed = std::ranges::find(all, setting.key, &Setting::key) != all.end();
      if (setting.section == section && !listed) all.push_back(setting);
    }
  }
}

std::vector<Setting> prior_settings() {
  Setting choice{.key = "model.prior",
                 .label = "Prior on d",
                 .initial = prior_types().front().name,
                 .help = "The distribution of d, which says how strongly each group is active.",
                 .section = Section::prior,
                 .live = true};
  for (const PriorType& type : prior_types()) choice.choices.push_back(type.name);
  std::vector<Setting> all = {choice};
  add_prior_settings(Section::prior, all);
  all.push_back(
      {.key = "model.group_strengths",
       .label = "Group strengths",
       .initial = "auto",
       .choices = {"auto", "equal", "free"},
       .help = "equal keeps the columns of Ψ at one norm, which gives local groups. free lets an "
               "independent prior spend a few groups on contrast and drop the rest, which gives "
               "a better likelihood. auto is equal for the exponential prior, and otherwise free.",
       .section = Section::prior,
       .live = true,
       .advanced = true,
       .applies = by_fast});
  all.push_back({.key = "model.signed_groups",
                 .label = "Signed groups",
                 .initial = false,
                 .help = "Lets the entries of Ψ change sign, so that a group can also lower a "
                         "feature's amplitude. It fits digits better, and is slower to evaluate.",
                 .section = Section::prior,
                 .advanced = true,
                 .applies = by_fast});
  return all;
}

std::vector<Setting> learner_settings() {
  return {
      {.key = "train.learner",
       .label = "Learner",
       .initial = "fast",
       .choices = {"fast", "paper"},
       .help = "fast: mini-batches in adapted coordinates. paper: EM as published, which needs "
               "at least 80 times as long. With fewer c than features, paper is always used.",
       .section = Section::learning,
       .advanced = true},
      freeze("psi", "Ψ"),
      freeze("theta", "Θ"),
      tuning("train.psi_rate", "Rate of Ψ", 0.04, 1e-4, 0.3, "Adam's rate for log Ψ.", by_fast),
      tuning("train.theta_rate", "Rate of Θ", 0.01, 1e-4, 0.3,
             "The fraction of ΘΘᵀ that one batch replaces.", by_fast),
      tuning("train.hold", "Hold Ψ and Θ", 0.05, 0, 1,
             "The fraction of the run for which Ψ and Θ wait for Φ to find its features.", by_fast),
      tuning("train.step_size", "Step size", 0.01, 1e-4, 0.3,
             "The Langevin step ε. A particle that it would throw off takes a shorter one.",
             by_paper),
      common(tuning("train.langevin_steps", "Langevin steps", 10, 1, 1000,
                    "The steps τ that each particle takes between two M-steps.", by_paper)),
      tuning("train.lbfgs_iterations", "L-BFGS iterations", 8, 1, 100, "The length of each M-step.",
             by_paper),
  };
}

std::vector<Setting> basis_settings(bool learn_sigma) {
  return {
      size_setting("model.size", "Features", "M",
                   "The number of basis functions. 0 gives one for each component of the data."),
      {.key = "model.sigma",
       .label = "Noise",
       .symbol = "σ",
       .initial = 0.1,
       .low = kLeastSigma,
       .high = kMostSigma,
       .logarithmic = true,
       .help = "The standard deviation of the noise, in whitened units.",
       .section = Section::prior,
       .live = true},
      {.key = "train.learn_sigma",
       .label = "Learn σ",
       .initial = learn_sigma,
       .help = "Fits the noise level too, starting from its setting.",
       .section = Section::prior,
       .live = true,
       .advanced = !learn_sigma},
      common(
          tuning("train.rate", "Rate of Φ", 0.01, 1e-5, 0.05,
                 "Adam's rate for the relative change of Φ. The joint step of Φ and Θ follows it.",
                 by_fast)),
      common(tuning("train.leapfrog_steps", "Leapfrog steps", 5, 1, 100,
                    "The steps that a particle takes at each visit.", by_fast)),
      tuning("train.batch_size", "Batch size", 1024, 64, 16384,
             "The patches in one step, rounded up to a multiple of 64.", by_fast),
      fixed(tuning("train.particles", "Particles", 100000, 1, 1e7,
                   "At most this many patches have a particle at one time. The fast learner takes "
                   "the others in turn, and the paper's leaves them out.",
                   nullptr)),
      freeze("phi", "Φ"),
  };
}

}  // namespace

std::vector<Setting> linear_settings() { return basis_settings(false); }

std::vector<Setting> bilinear_settings() {
  std::vector<Setting> all = prior_settings();
  std::ranges::move(basis_settings(true), std::back_inserter(all));
  all.push_back(size_setting("model.c_size", "Size of c", "J",
                             "The columns of Θ. 0 gives one for each feature."));
  all.push_back(size_setting("model.d_size", "Groups", "K",
                             "The columns of Ψ. 0 gives one for each feature."));
  std::ranges::move(learner_settings(), std::back_inserter(all));
  add_prior_settings(Section::learning, all);
  return all;
}

Options::Options(const Settings& settings)
    : linear(!settings.contains("model.prior")),
      size(settings.integer("model.size")),
      sigma(settings.number("model.sigma")),
      learn_sigma(settings.flag("train.learn_sigma")),
      frozen{.phi = settings.flag("train.freeze_phi"),
             .theta = linear || settings.flag("train.freeze_theta"),
             .psi = linear || settings.flag("train.freeze_psi")},
      phi_rate(settings.number("train.rate")),
      batch_size(settings.integer("train.batch_size")),
      leapfrog_steps(settings.integer("train.leapfrog_steps")),
      particles(settings.integer("train.particles")) {
  if (linear) return;
  c_size = settings.integer("model.c_size");
  d_size = settings.integer("model.d_size");
  const std::string& strengths = settings.text("model.group_strengths");
  if (strengths != "auto") equal_groups = strengths == "equal";
  signed_groups = settings.flag("model.signed_groups");
  paper = settings.text("train.learner") == "paper";
  psi_rate = settings.number("train.psi_rate");
  theta_rate = settings.number("train.theta_rate");
  hold = settings.number("train.hold");
  step_size = settings.number("train.step_size");
  langevin_steps = settings.integer("train.langevin_steps");
  lbfgs_iterations = settings.integer("train.lbfgs_iterations");
}

}  // namespace patchscope::bilinear
