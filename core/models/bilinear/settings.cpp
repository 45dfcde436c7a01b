#include <algorithm>

#include "core/models/bilinear/options.h"

namespace patchscope::bilinear {
namespace {

template <PriorFamily kFamily>
bool has_prior(const Settings& settings) {
  return settings.text("model.prior") == prior_name(kFamily);
}
constexpr auto is_correlated = has_prior<PriorFamily::correlated_lognormal>;

bool has_spread(const Settings& settings) {
  return has_prior<PriorFamily::lognormal>(settings) ||
         (is_correlated(settings) && settings.flag("model.hold_spread"));
}

bool by_paper(const Settings& settings) {
  if (!settings.contains("train.learner")) return false;
  const std::int64_t c_size = settings.integer("model.c_size");
  return settings.text("train.learner") == "paper" ||
         (c_size > 0 && c_size < settings.integer("model.size"));
}
bool by_fast(const Settings& settings) { return !by_paper(settings); }

Setting freeze(const std::string& name, const std::string& symbol,
               bool (*applies)(const Settings&) = nullptr) {
  return {.key = "train.freeze_" + name,
          .label = "Freeze " + symbol,
          .initial = false,
          .help = "Keeps " + symbol + " as it is while the rest learns.",
          .section = Section::learning,
          .live = true,
          .applies = applies};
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

Setting sparsity(std::string key, std::string label, double low, double high, std::string help,
                 bool (*applies)(const Settings&)) {
  return {.key = std::move(key),
          .label = std::move(label),
          .initial = 1.0,
          .low = low,
          .high = high,
          .logarithmic = true,
          .help = std::move(help),
          .section = Section::prior,
          .live = true,
          .applies = applies};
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

std::vector<Setting> prior_settings() {
  return {
      {.key = "model.prior",
       .label = "Prior on d",
       .initial = prior_name(PriorFamily::correlated_lognormal),
       .choices = prior_names(),
       .help = "The distribution of d, which says how strongly each group is active.",
       .section = Section::prior,
       .live = true},
      sparsity("model.gamma_shape", "Gamma shape", 0.2, 20,
               "1 is the paper's exponential prior. A smaller shape is sparser.",
               has_prior<PriorFamily::exponential>),
      sparsity("model.exponent", "Exponent", 0.4, 4,
               "p(d) falls as exp(−|d|^exponent). 1 is the paper's Laplace prior. A smaller "
               "exponent is sparser.",
               has_prior<PriorFamily::laplace>),
      {.key = "model.hold_spread",
       .label = "Choose the spread",
       .initial = false,
       .help = "Holds the diagonal of ΩΩᵀ, so that only the correlations of log d are learned.",
       .section = Section::prior,
       .live = true,
       .applies = is_correlated},
      sparsity("model.spread", "Spread", 0.1, 3,
               "The standard deviation of log d. A wider spread is sparser.", has_spread),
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
       .applies = by_fast},
  };
}

std::vector<Setting> learner_settings() {
  return {
      {.key = "train.learner",
       .label = "Learner",
       .initial = "fast",
       .choices = {"fast", "paper"},
       .help = "fast: mini-batches in adapted coordinates. paper: EM as published, which needs "
               "thousands of times as long. With fewer c than features, paper is always used.",
       .section = Section::learning,
       .advanced = true},
      freeze("psi", "Ψ"),
      freeze("theta", "Θ"),
      freeze("omega", "Ω", is_correlated),
      tuning("train.psi_rate", "Rate of Ψ", 0.04, 1e-4, 0.3, "Adam's rate for log Ψ.", by_fast),
      tuning("train.theta_rate", "Rate of Θ", 0.01, 1e-4, 0.3,
             "The share of ΘΘᵀ that one batch replaces.", by_fast),
      tuning("train.omega_rate", "Rate of Ω", 0.08, 1e-4, 0.3,
             "The share of ΩΩᵀ that one batch replaces.",
             [](const Settings& s) { return by_fast(s) && is_correlated(s); }),
      tuning("train.hold", "Hold Ψ and Θ", 0.05, 0, 1,
             "The share of the run for which Ψ and Θ wait for Φ to find its features.", by_fast),
      tuning("train.step_size", "Step size", 0.01, 1e-4, 0.3,
             "The Langevin step ε. A particle that it would throw off takes a shorter one.",
             by_paper),
      common(tuning("train.langevin_steps", "Langevin steps", 10, 1, 1000,
                    "The steps τ that each particle takes between two M-steps.", by_paper)),
      tuning("train.lbfgs_iterations", "L-BFGS iterations", 8, 1, 100, "The length of each M-step.",
             by_paper),
      fixed(tuning("train.particles", "Particles", 100000, 1, 1e7,
                   "At most this many of the patches take part.", by_paper)),
  };
}

}  // namespace

std::vector<Setting> linear_settings() {
  return {
      size_setting("model.size", "Features", "M",
                   "The number of basis functions. 0 gives one for each component of the data."),
      {.key = "model.sigma",
       .label = "Noise",
       .symbol = "σ",
       .initial = 0.1,
       .low = 0.005,
       .high = 10,
       .logarithmic = true,
       .help = "The standard deviation of the noise, in whitened units.",
       .section = Section::prior,
       .live = true},
      {.key = "train.learn_sigma",
       .label = "Learn σ",
       .initial = false,
       .help = "Fits the noise level too, starting from its setting.",
       .section = Section::prior,
       .live = true,
       .advanced = true},
      common(tuning("train.rate", "Rate of Φ", 0.01, 1e-5, 0.05,
                    "Adam's rate for the relative change of Φ.", by_fast)),
      common(tuning("train.leapfrog_steps", "Leapfrog steps", 5, 1, 100,
                    "The steps that a particle takes at each visit. An overcomplete model takes "
                    "twice as many.",
                    by_fast)),
      tuning("train.batch_size", "Batch size", 1024, 64, 16384,
             "The patches in one step, rounded up to a multiple of 64.", by_fast),
      freeze("phi", "Φ"),
  };
}

std::vector<Setting> bilinear_settings() {
  std::vector<Setting> all = prior_settings();
  std::ranges::move(linear_settings(), std::back_inserter(all));
  all.push_back(size_setting("model.c_size", "Size of c", "J",
                             "The columns of Θ. 0 gives one for each feature."));
  all.push_back(size_setting("model.d_size", "Groups", "K",
                             "The columns of Ψ. 0 gives one for each feature."));
  std::ranges::move(learner_settings(), std::back_inserter(all));
  return all;
}

}  // namespace patchscope::bilinear
