#include "ui/figures/catalogue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/base/error.h"
#include "ui/figures/grid.h"
#include "ui/figures/views/comparison_views.h"
#include "ui/figures/views/covariance_views.h"
#include "ui/figures/views/data_views.h"
#include "ui/figures/views/diagram_views.h"
#include "ui/figures/views/filter_views.h"
#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/grouping_views.h"
#include "ui/figures/views/learning_views.h"
#include "ui/figures/views/matching_views.h"
#include "ui/figures/views/model_views.h"
#include "ui/figures/views/one_group_views.h"
#include "ui/figures/views/paper_views.h"
#include "ui/figures/views/patch_views.h"
#include "ui/figures/views/photograph_views.h"
#include "ui/figures/views/recovery_views.h"
#include "ui/figures/views/sample_views.h"
#include "ui/figures/views/texture_views.h"

namespace patchscope {
namespace {

// In the order in which views are listed.
constexpr std::array kViewSources{
    model_views,      diagram_views,    learning_views, paper_views,  filter_views,
    gabor_views,      one_group_views,  grouping_views, patch_views,  photograph_views,
    covariance_views, comparison_views, matching_views, sample_views, recovery_views,
    data_views,       texture_views,
};

}  // namespace

std::vector<View> views_of(const Scene& scene) {
  std::vector<View> views;
  for (const auto source : kViewSources)
    std::ranges::move(source(scene), std::back_inserter(views));
  return views;
}

View find_view(const Scene& scene, std::string_view name) {
  std::vector<std::string> names;
  for (View& view : views_of(scene)) {
    if (view.name == name) return std::move(view);
    names.push_back(view.name);
  }
  throw InputError(
      fmt::format("This run has no view \"{}\". It has: {}.", name, fmt::join(names, ", ")));
}

FigurePtr draw_views(const Scene& scene, const std::vector<std::string>& names, int columns,
                     const Progress& progress) {
  std::vector<View> views;
  views.reserve(names.size());
  for (const std::string& name : names) views.push_back(find_view(scene, name));
  return draw_these_views(scene, views, columns, progress);
}

FigurePtr draw_these_views(const Scene& scene, const std::vector<View>& views, int columns,
                           const Progress& progress) {
  Grid grid{.columns = columns, .lettered = true};
  const auto count = static_cast<double>(views.size());
  for (const View& view : views) {
    const auto done = static_cast<double>(grid.panels.size());
    progress.report(done / count);
    grid.panels.push_back(
        {view.draw(scene, progress.part(done / count, (done + 1) / count)), view.title});
  }
  return views.size() == 1 ? grid.panels.front().figure : make_figure(std::move(grid));
}

}  // namespace patchscope
