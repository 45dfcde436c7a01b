#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ui/figures/figure.h"
#include "ui/figures/scene.h"

namespace patchscope {

/// A named way to draw a run, for `figure`, the export dialog and the report.
struct View {
  std::string name;  ///< Lower-case ASCII and hyphens: "groups-psi". Users' scripts hold it.
  QString title;
  QString caption;  ///< A plain sentence on what it shows.
  /// May be slow, and runs on any thread. Throws InputError for an option that does not fit.
  std::function<FigurePtr(const Scene&, const Progress&)> draw;
  QString source;  ///< The published figure that it follows, if any. It is not printed.
};

/// The views that this scene can draw with no options. It is quick. To add some, write a function
/// of this shape and name it in the list in catalogue.cpp.
std::vector<View> views_of(const Scene& scene);

/// Throws InputError, which lists the names.
View find_view(const Scene& scene, std::string_view name);

/// One view as it is, or several as a lettered grid. `columns` is as in Grid.
FigurePtr draw_views(const Scene& scene, const std::vector<std::string>& names, int columns = 0,
                     const Progress& progress = {});

FigurePtr draw_these_views(const Scene& scene, const std::vector<View>& views, int columns,
                           const Progress& progress);

}  // namespace patchscope
