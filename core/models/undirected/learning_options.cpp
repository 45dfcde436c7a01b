#include "core/models/undirected/learning_options.h"

#include <algorithm>

#include "core/numeric/tile.h"

namespace patchscope {
namespace {

/// In the order of LearningRule.
std::vector<std::string> rule_names() { return {"cd", "pcd", "fast-pcd", "mpf"}; }

LearningRule chosen_rule(const Settings& settings) {
  const std::vector<std::string> names = rule_names();
  return static_cast<LearningRule>(std::ranges::find(names, settings.text("train.rule")) -
                                   names.begin());
}

}  // namespace

LearningOptions::LearningOptions(const Settings& settings)
    : paper(follows_paper(settings)),
      rule(chosen_rule(settings)),
      tiles(tile_count(settings.integer("train.batch_size"))),
      transitions(settings.integer("train.transitions")),
      leapfrog_steps(settings.integer("train.leapfrog_steps")),
      target_rejection(settings.number("train.rejection")),
      restart_fraction(settings.number("train.restart")),
      rate(settings.number("train.rate")),
      flow_iterations(settings.integer("train.flow_iterations")) {}

bool follows_paper(const Settings& settings) { return settings.text("train.learner") == "paper"; }

std::vector<Setting> learning_settings(int leapfrog_steps) {
  std::vector<Setting> settings{
      {.key = "train.learner",
       .label = "Learner",
       .initial = "fast",
       .choices = {"fast", "paper"},
       .help = "fast: Adam, with persistent chains that cover every contrast. paper: Ranzato and "
               "Hinton's gradient descent, rates and constraints, with free chains."},
      {.key = "train.rule",
       .label = "Learning rule",
       .initial = "pcd",
       .choices = rule_names(),
       .help = "Contrastive divergence from the data (cd), with persistent chains (pcd) or with "
               "fast weights as well (fast-pcd), or persistent minimum probability flow (mpf).",
       .live = true},
      {.key = "train.rate",
       .label = "Learning rate",
       .symbol = "η",
       .initial = 1.0,
       .low = 0.01,
       .high = 10,
       .logarithmic = true,
       .help = "Multiplies all the learning rates.",
       .live = true},
      {.key = "train.leapfrog_steps",
       .label = "Leapfrog steps",
       .initial = leapfrog_steps,
       .low = 1,
       .high = 200,
       .logarithmic = true,
       .help = "The length of one HMC trajectory. The paper takes 20.",
       .live = true},
      {.key = "train.rejection",
       .label = "Target rejection rate",
       .initial = 0.25,
       .low = 0.01,
       .high = 0.9,
       .help = "HMC's step size adapts until this fraction of trajectories is rejected. The paper "
               "aims at 0.1.",
       .live = true},
      {.key = "train.transitions",
       .label = "HMC transitions",
       .symbol = "k",
       .initial = 1,
       .low = 1,
       .high = 100,
       .logarithmic = true,
       .help = "Trajectories between two updates: the k of CD-k.",
       .live = true},
      {.key = "train.batch_size",
       .label = "Batch size",
       .initial = 256,
       .low = kLanes,
       .high = 4096,
       .logarithmic = true,
       .help = "Patches in one update, and as many chains. It is rounded up to a multiple of 64.",
       .advanced = true},
      {.key = "train.restart",
       .label = "Chains restarted",
       .initial = 0.05,
       .low = 0,
       .high = 1,
       .help = "The fraction of the paper learner's persistent chains that restarts at the data at "
               "each update, so that they do not all end up at one contrast.",
       .live = true,
       .advanced = true,
       .applies =
           [](const Settings& s) {
             return follows_paper(s) && chosen_rule(s) != LearningRule::cd;
           }},
      {.key = "train.flow_iterations",
       .label = "L-BFGS iterations",
       .initial = 2,
       .low = 1,
       .high = 50,
       .help = "How long minimum probability flow optimises before the chains move again.",
       .live = true,
       .advanced = true,
       .applies = [](const Settings& s) { return chosen_rule(s) == LearningRule::mpf; }}};
  for (Setting& setting : settings) setting.section = Section::learning;
  return settings;
}

void add_part_settings(const std::string& part, const std::string& what,
                       std::vector<Setting>& settings) {
  if (part == "sigma") {
    settings.push_back({.key = "train.learn_sigma",
                        .label = "Learn σ",
                        .initial = true,
                        .help = "Fits σ too, starting from its setting.",
                        .section = Section::prior,
                        .live = true});
  } else {
    settings.push_back({.key = "train.freeze_" + part,
                        .label = "Freeze " + what,
                        .initial = false,
                        .help = "Holds " + what + " while the rest learns.",
                        .section = Section::learning,
                        .live = true});
  }
  settings.push_back({.key = "train." + part + "_rate",
                      .label = "Rate of " + what,
                      .initial = 1.0,
                      .low = 0.01,
                      .high = 100,
                      .logarithmic = true,
                      .help = "Multiplies the learning rate of " + what + ".",
                      .section = Section::learning,
                      .live = true,
                      .advanced = true});
}

float part_rate(const Settings& settings, const std::string& part) {
  const bool learned =
      part == "sigma" ? settings.flag("train.learn_sigma") : !settings.flag("train.freeze_" + part);
  return learned ? settings.number("train." + part + "_rate") : 0;
}

}  // namespace patchscope
