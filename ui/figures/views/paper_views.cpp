#include "ui/figures/views/paper_views.h"

#include <array>

#include "ui/figures/grid.h"
#include "ui/figures/views/model_views.h"
#include "ui/text.h"

namespace patchscope {
namespace {

/// A paper's figure that is one of the model's views.
struct PaperFigure {
  const char* name;
  const char* view;
  const char* source;
};

constexpr std::array kPaperFigures{
    PaperFigure{"culpepper-3", "groups-psi", "Culpepper et al., Figure 3"},
    PaperFigure{"culpepper-4", "groups-theta", "Culpepper et al., Figure 4"},
    PaperFigure{"ranzato-3", "filters-c", "Ranzato and Hinton, Figure 3"},
    PaperFigure{"ranzato-4", "filters-w", "Ranzato and Hinton, Figure 4"},
    PaperFigure{"ranzato-5", "groups-p", "Ranzato and Hinton, Figure 5"},
};

/// A lettered panel of samples for each run, and one of the first run's data.
FigurePtr samples_of_all_runs(const Scene& scene, bool data_first, const Progress& progress) {
  std::vector<Scene> scenes{scene};
  for (const Run& other : scene.others) scenes.push_back({.run = other, .options = scene.options});

  Grid grid{.lettered = true};
  const auto count = static_cast<double>(scenes.size());
  int samples = 0;
  for (const Scene& one : scenes) {
    const auto done = static_cast<double>(grid.panels.size());
    Mosaic mosaic = sample_mosaic(one, progress.part(done / count, (done + 1) / count));
    samples = mosaic.tiles.count();
    const std::string name = scenes.size() > 1 ? one.run.name + ": " : "";
    grid.panels.push_back(
        {make_figure(std::move(mosaic)), to_qt(name + one.model().summary().title)});
  }
  if (!scene.run.patches->held_out.empty()) {
    grid.panels.insert(data_first ? grid.panels.begin() : grid.panels.end(),
                       {make_figure(data_mosaic(scene, samples)), "Data"});
  }
  return make_figure(std::move(grid));
}

View samples_view(const char* name, const QString& source, bool data_first) {
  return {name, data_first ? "Data, and samples of each run" : "Samples of each run, and data",
          "Patches drawn from each model, and held-out patches.",
          [data_first](const Scene& scene, const Progress& progress) {
            return samples_of_all_runs(scene, data_first, progress);
          },
          source};
}

}  // namespace

std::vector<View> paper_views(const Scene& scene) {
  const std::vector<View> own = model_views(scene);
  std::vector<View> views;
  for (const PaperFigure& figure : kPaperFigures) {
    const auto view = std::ranges::find(own, figure.view, &View::name);
    if (view == own.end()) continue;
    views.push_back({figure.name, view->title, view->caption, view->draw, figure.source});
  }
  views.push_back(samples_view("culpepper-5", "Culpepper et al., Figure 5", false));
  views.push_back(samples_view("ranzato-7", "Ranzato and Hinton, Figure 7", true));
  return views;
}

}  // namespace patchscope
