#include "ui/figures/views/recovery_views.h"

#include <algorithm>

#include "core/models/bilinear/recovery.h"
#include "ui/figures/grid.h"
#include "ui/figures/heat_map.h"
#include "ui/figures/text_figure.h"
#include "ui/text.h"

namespace patchscope {

FigurePtr recovery_figure(const Scene& scene) {
  Grid grid{.columns = 3};
  for (const RecoveredMatrix& matched : match_recovery(*scene.run.truth, scene.model())) {
    Matrix difference = matched.estimate;
    std::ranges::transform(difference.values(), matched.truth.values(), difference.data(),
                           std::minus{});
    const auto [least, most] = std::ranges::minmax(matched.truth.values());
    const ColourScale scale = ColourScale{}.fitted(least, most);
    const auto add = [&](const Matrix& values, const QString& title) {
      grid.panels.push_back({make_figure(HeatMap{.values = values, .scale = scale}),
                             title.arg(to_qt(matched.symbol))});
    };
    add(matched.truth, QObject::tr("True %1"));
    add(matched.estimate, QObject::tr("Estimated %1"));
    add(difference, QObject::tr("Error in %2: %1 %").arg(100 * matched.error, 0, 'f', 1));
  }
  if (!grid.panels.empty()) return make_figure(std::move(grid));
  return message_figure(QObject::tr(
      "Only a bilinear model of the same sizes can be matched to the one that made the data."));
}

std::vector<View> recovery_views(const Scene& scene) {
  if (!scene.run.truth) return {};
  return {{"culpepper-2", QObject::tr("Model recovery"),
           QObject::tr("The matrices that made the data, their estimates and the differences, "
                       "matched for permutation, sign and scale."),
           [](const Scene& shown, const Progress&) { return recovery_figure(shown); }}};
}

}  // namespace patchscope
