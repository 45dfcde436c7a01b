#pragma once

#include <QStringList>
#include <span>

#include "ui/figures/figure.h"

namespace patchscope {

struct Axis {
  QString label;
  double low = 0;  ///< With low == high, a round range that covers the data.
  double high = 0;
  bool logarithmic = false;
  bool reversed = false;
  bool hidden = false;
  double step = 0;    ///< Between ticks. At 0, what suits the room.
  QStringList names;  ///< For categories, at 0, 1, 2 and so on.
};

/// Points that are not finite leave a gap. The x of a line or of bars must not decrease.
struct Series {
  enum class Kind {
    line,
    bars,  ///< Centred on x, and as wide as the spacing: a histogram.
    scatter,
    segments,  ///< From point 0 to point 1, from 2 to 3, and so on. Each counts as one point below.
  };
  Kind kind = Kind::line;
  QString name;  ///< For the legend and the table.
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> error;  ///< ±: a band around a line, or whiskers on bars and points.
  int colour = 0;             ///< For Style::series().
  bool dashed = false;
  double size = 1;  ///< Multiplies the width of lines, dots and bars.

  // For scatter and segments; each is empty, or has an entry for every point.
  std::vector<double> values;  ///< Colours by Plot::scale. The strongest are drawn on top.
  std::vector<Item> items;
};

/// A labelled line across the plot.
struct Rule {
  double at = 0;
  QString label;
};

/// Curves, histograms and scatter plots, drawn by QCustomPlot.
struct Plot {
  enum class Shape {
    free,
    square,
    polar,       ///< For scatter: x is the angle in degrees from the right, and y the radius.
    half_polar,  ///< The same, from 0° to 180°.
  };
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Rule> marks;       ///< Upright, at an x: events.
  std::vector<Rule> references;  ///< Level, at a y: baselines.
  ColourScale scale;             ///< Has a colour bar if a series has `values`.
  Shape shape = Shape::free;
  QString note;         ///< A quiet line above the axes.
  double aspect = 1.7;  ///< Width over height, for a free shape in an export.
};

FigurePtr make_figure(Plot plot);

/// The density of `values` in equal bins from `low` to `high`, as bars. With low == high the range
/// covers the values. Those outside it count toward the total.
Series histogram(std::span<const float> values, int bins, double low = 0, double high = 0);

}  // namespace patchscope
