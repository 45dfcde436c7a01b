#include "core/analysis/patch/activity_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/filters/activations.h"
#include "core/base/error.h"
#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kMostMapValues = 8'000'000;
constexpr int kMostMapCells = 20'000;
constexpr int kCellsAtOnce = 1024;

}  // namespace

void require_room(const Image& photograph, const PatchShape& patch) {
  if (photograph.height >= patch.height && photograph.width >= patch.width) return;
  throw InputError(fmt::format(
      "The photograph has {} × {} pixels, too few for a patch of {} × {}. Choose a larger one.",
      photograph.width, photograph.height, patch.width, patch.height));
}

ActivityMaps activity_maps(const Model& model, int grouping, const Preprocess& preprocess,
                           const Image& photograph, const Progress& progress) {
  const PatchShape& shape = preprocess.shape;
  require_room(photograph, shape);
  const int groups = model.groupings().at(grouping).weights.rows();
  const int most_cells = std::min(kMostMapCells, kMostMapValues / groups);
  ActivityMaps maps{.stride = 0};
  do {
    ++maps.stride;
    maps.rows = (photograph.height - shape.height) / maps.stride + 1;
    maps.columns = (photograph.width - shape.width) / maps.stride + 1;
  } while (maps.rows * maps.columns > most_cells);

  const int cells = maps.rows * maps.columns;
  Matrix activity(cells, groups);
  std::vector<float> contrasts;
  for (int first = 0; first < cells; first += kCellsAtOnce) {
    Matrix raw(std::min(kCellsAtOnce, cells - first), shape.size());
    for (int i = 0; i < raw.rows(); ++i) {
      const int cell = first + i;
      photograph.copy_patch(cell / maps.columns * maps.stride, cell % maps.columns * maps.stride,
                            shape, raw.row(i));
    }
    const Matrix patches = preprocess.apply(raw);
    activity.set_block(first, 0, model.as<Groups>().group_activity(grouping, patches));
    std::ranges::copy(row_norms(patches), std::back_inserter(contrasts));
    progress.report(static_cast<double>(first + raw.rows()) / cells);
  }
  maps.values = selective_activity(activity, contrasts);
  return maps;
}

}  // namespace patchscope
