#include "ui/figures/views/diagram_views.h"

#include "ui/figures/diagram_figure.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/text.h"

namespace patchscope {
namespace {

Tiles node_tiles(const Run& run, const DiagramNode& node) {
  constexpr int kVectorsShown = 16;
  switch (node.kind) {
    case DiagramNode::Kind::bank:
      return bank_tiles(
          run,
          {.vectors = node.values.row_range(0, std::min(kVectorsShown, node.values.rows())),
           .shape = node.shape},
          node.role);
    case DiagramNode::Kind::patch:
      return patch_tiles(run, node.values);
    case DiagramNode::Kind::noise:
      return direction_tiles(run, node.values);
    default:
      return {};
  }
}

}  // namespace

FigurePtr diagram_figure(const Scene& scene, const Progress& progress) {
  const Model& model = scene.model();
  const Matrix patch = kept_count(scene.run) > 0
                           ? kept_patch(scene.run, chosen_patch(scene))
                           : model.sample(1, scene.options.seed, progress.part(0, 0));
  ModelDiagram diagram{to_qt(model.summary().equation), diagram_of(model, patch, progress)};
  for (const DiagramNode& node : diagram.nodes)
    diagram.tiles.push_back(node_tiles(scene.run, node));
  return make_figure(std::move(diagram));
}

std::vector<View> diagram_views(const Scene& /*scene*/) {
  return {{"diagram", QObject::tr("Diagram of the model"),
           QObject::tr("Each symbol of the model's equation, with its value for one patch."),
           diagram_figure}};
}

}  // namespace patchscope
