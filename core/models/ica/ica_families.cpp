#include "core/models/ica/ica_learner.h"

namespace patchscope {
namespace {

using IcaKind = IcaLayout::Kind;

std::vector<Setting> ica_settings(IcaKind kind) {
  std::vector<Setting> settings;
  if (kind == IcaKind::isa) {
    settings.push_back({.key = "model.subspace_size",
                        .label = "Subspace size",
                        .initial = 4,
                        .low = 1,
                        .high = 64,
                        .help = "How many features share one amplitude. The last subspace takes "
                                "what is left over.",
                        .section = Section::prior,
                        .live = true});
  }
  if (kind == IcaKind::tica) {
    settings.push_back({.key = "model.sheet_columns",
                        .label = "Columns of the sheet",
                        .initial = 0,
                        .high = 4096,
                        .help = "It must divide the number of components. 0 gives the most nearly "
                                "square sheet.",
                        .advanced = true});
    settings.push_back({.key = "model.radius",
                        .label = "Neighbourhood radius",
                        .initial = 1,
                        .high = 8,
                        .help = "Features this many places apart on the sheet, whose edges wrap "
                                "around, are pooled with the one at the centre.",
                        .section = Section::prior,
                        .live = true});
  }
  settings.push_back({.key = "model.epsilon",
                      .label = "Rounding of the peak",
                      .symbol = "ε",
                      .initial = kind == IcaKind::ica ? 0.01 : 0.1,
                      .low = 1e-4,
                      .high = 10,
                      .logarithmic = true,
                      .help =
                          "Added under the square root. A small value gives the density a sharp "
                          "peak, and a large one makes it nearly Gaussian.",
                      .section = Section::prior,
                      .live = true});
  if (kind == IcaKind::ica) return settings;
  settings.push_back({.key = "train.rate",
                      .label = "Rate",
                      .initial = 0.06,
                      .low = 1e-5,
                      .high = 0.3,
                      .logarithmic = true,
                      .help = "Adam's rate for the rotation of the filters.",
                      .section = Section::learning,
                      .live = true});
  settings.push_back({.key = "train.batch_size",
                      .label = "Batch size",
                      .initial = 1024,
                      .low = 64,
                      .high = 16384,
                      .logarithmic = true,
                      .help = "The patches in one step.",
                      .section = Section::learning,
                      .live = true,
                      .advanced = true});
  return settings;
}

template <IcaKind kKind>
Family ica_family() {
  return {IcaModel::name_of(kKind), IcaModel::title_of(kKind), ica_settings(kKind),
          [](const Record& record) -> ModelPtr { return IcaModel::load(kKind, record); },
          [](const LearnerStart& start) { return start_ica_learner(kKind, start); }};
}

}  // namespace

std::vector<Family> ica_families() {
  return {ica_family<IcaKind::ica>(), ica_family<IcaKind::isa>(), ica_family<IcaKind::tica>()};
}

}  // namespace patchscope
