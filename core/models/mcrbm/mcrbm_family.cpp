#include "core/models/family.h"
#include "core/models/mcrbm/mcrbm_architecture.h"
#include "core/models/undirected/learning_options.h"

namespace patchscope {
namespace {

bool is_topographic(const Settings& settings) {
  return settings.text("model.pooling") == "topographic";
}

std::vector<Setting> covariance_settings() {
  return {
      {.key = "model.size",
       .label = "Factors",
       .symbol = "F",
       .initial = 256,
       .low = 1,
       .high = 4096,
       .logarithmic = true,
       .help = "The number of covariance filters, the columns of C."},
      {.key = "model.contrast",
       .label = "Contrast",
       .initial = "learned",
       .choices = {"learned", "gaussian"},
       .help = "learned: a patch's contrast and mean colour have a density of their own, and the "
               "units model its pattern. gaussian: the paper's energy, in which the units must "
               "model all three.",
       .advanced = true,
       .applies = [](const Settings& s) { return !follows_paper(s); },
       .if_absent = "gaussian"},
      {.key = "model.pooling",
       .label = "P starts as",
       .initial = "identity",
       .choices = {"identity", "topographic"},
       .help = "With a topography the filters lie on a sheet that wraps around, and each "
               "covariance unit pools a window of them."},
      {.key = "model.covariance_units",
       .label = "Covariance units",
       .symbol = "N",
       .initial = 0,
       .low = 0,
       .high = 4096,
       .help = "The number of columns of P. 0 gives one for each factor.",
       .advanced = true,
       .applies = [](const Settings& s) { return !is_topographic(s); }},
      {.key = "model.sheet_columns",
       .label = "Sheet width",
       .initial = 0,
       .low = 0,
       .high = 4096,
       .help = "It must divide the number of factors. 0 gives the most nearly square sheet.",
       .advanced = true,
       .applies = is_topographic},
      {.key = "model.window",
       .label = "Window",
       .initial = 3,
       .low = 1,
       .high = 64,
       .help = "The side of the square of filters that one unit pools.",
       .applies = is_topographic},
      {.key = "model.stride",
       .label = "Stride",
       .initial = 2,
       .low = 1,
       .high = 64,
       .help = "How far apart the windows lie. It sets the number of covariance units.",
       .applies = is_topographic},
      {.key = "model.mask",
       .label = "Keep P sparse",
       .initial = false,
       .help = "Entries of P that start at 0 stay there. It keeps a topography, and is faster."},
      {.key = "train.equal_lengths",
       .label = "Filters of one length",
       .initial = false,
       .help = "Holds all of C's filters at one length, as the paper does. The likelihood is then "
               "lower, and the pools are smaller.",
       .section = Section::learning,
       .advanced = true,
       .applies = [](const Settings& s) { return !follows_paper(s); }},
      {.key = "model.covariance_bias",
       .label = "Covariance bias",
       .symbol = "bᶜ",
       .initial = 2.0,
       .low = -10,
       .high = 20,
       .help = "The initial bias of the covariance units. A change shifts all their biases. "
               "Higher biases turn fewer units off, so that the filters respond more sparsely.",
       .section = Section::prior,
       .live = true}};
}

std::vector<Setting> mean_settings(bool alone) {
  return {{.key = alone ? "model.size" : "model.mean_units",
           .label = "Mean units",
           .symbol = "M",
           .initial = alone ? 256 : 100,
           .low = 1,
           .high = 4096,
           .logarithmic = true,
           .help = "The number of mean filters, the columns of W."},
          {.key = "model.mean_bias",
           .label = "Mean bias",
           .symbol = "bᵐ",
           .initial = -2.0,
           .low = -20,
           .high = 10,
           .help = "The initial bias of the mean units. A change shifts all their biases. Lower "
                   "biases turn fewer units on.",
           .section = Section::prior,
           .live = true}};
}

std::vector<Setting> mcrbm_settings(const RbmVariant& variant) {
  std::vector<Setting> settings;
  const auto append = [&](const std::vector<Setting>& more) {
    settings.insert(settings.end(), more.begin(), more.end());
  };
  if (variant.has_covariance_units) append(covariance_settings());
  if (variant.has_mean_units) append(mean_settings(!variant.has_covariance_units));
  settings.push_back(
      {.key = "model.sigma",
       .label = "Visible deviation",
       .symbol = "σ",
       .initial = 1.0,
       .low = 0.05,
       .high = 20,
       .logarithmic = true,
       .help = "The width of the Gaussian that bounds the contrast. While the fast learner learns "
               "σ, it starts at this multiple of the data's root mean square. A change sets σ.",
       .section = Section::prior,
       .live = true});
  append(learning_settings(/*leapfrog_steps=*/5));
  if (variant.has_covariance_units) add_part_settings("c", "C", settings);
  if (variant.has_covariance_units) add_part_settings("p", "P", settings);
  if (variant.has_mean_units) add_part_settings("w", "W", settings);
  add_part_settings("biases", "the biases", settings);
  add_part_settings("sigma", "σ", settings);
  for (Setting& setting : settings) {
    if (setting.key.find("sigma") == std::string::npos) continue;
    setting.applies = [](const Settings& s) { return !learns_contrast(s); };
  }
  return settings;
}

template <const RbmVariant& kVariant>
Family rbm_family() {
  return {kVariant.kind, kVariant.title, mcrbm_settings(kVariant),
          [](const Record& record) { return McrbmModel::load(kVariant, record); },
          [](const LearnerStart& start) { return start_mcrbm_learner(kVariant, start); }};
}

}  // namespace

std::vector<Family> rbm_families() {
  return {rbm_family<kMcrbm>(), rbm_family<kCrbm>(), rbm_family<kGrbm>()};
}

}  // namespace patchscope
