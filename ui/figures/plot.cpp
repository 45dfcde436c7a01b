#include "ui/figures/plot.h"

#include <QPainter>
#include <algorithm>
#include <stdexcept>

#include "ui/figures/parts/annotations.h"
#include "ui/figures/parts/colour_bar.h"
#include "ui/figures/parts/curves.h"
#include "ui/figures/parts/markers.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {
namespace {

// In ems.
constexpr double kReach = 0.8;  // Of the pointer.
constexpr double kLowestPrintedPlot = 14;
constexpr double kTallestPrintedPlot = 24;
constexpr double kWidestPrintedSquare = 42;

void check_lengths(const Series& series) {
  const auto markers = static_cast<std::size_t>(marker_count(series));
  const auto fits = [](const auto& list, std::size_t size) {
    return list.empty() || list.size() == size;
  };
  if (series.x.size() != series.y.size() || !fits(series.error, series.x.size()) ||
      !fits(series.values, markers) || !fits(series.items, markers) ||
      !fits(series.tiles, markers)) {
    throw std::invalid_argument("The arrays of a series differ in length.");
  }
}

std::pair<Ruler, Ruler> rulers_for(const Plot& plot) {
  Extent across;
  Extent up;
  const auto add = [](Extent& extent, const Axis& axis, double value) {
    if (!axis.logarithmic || value > 0) extent.add(value);
  };
  for (const Series& series : plot.series) {
    const bool bars = series.kind == Series::Kind::bars;
    const double half_bar = bars && series.x.size() > 1 ? (series.x[1] - series.x[0]) / 2 : 0;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      for (const double side : {-1, 1}) {
        add(across, plot.x, series.x[i] + side * half_bar);
        add(up, plot.y, series.y[i] + side * (series.error.empty() ? 0 : series.error[i]));
      }
    }
    if (bars) add(up, plot.y, 0);
  }
  for (const Rule& mark : plot.marks) add(across, plot.x, mark.at);
  for (const Rule& reference : plot.references) add(up, plot.y, reference.at);
  if (plot.shape == Plot::Shape::polar || plot.shape == Plot::Shape::half_polar) add(up, plot.y, 0);
  return {Ruler(plot.x, across), Ruler(plot.y, up)};
}

double distance_to(const QLineF& line, const QPointF& point) {
  const QPointF along = line.p2() - line.p1();
  const double share = QPointF::dotProduct(point - line.p1(), along) /
                       std::max(QPointF::dotProduct(along, along), 1e-12);
  return QLineF(point, line.pointAt(std::clamp(share, 0.0, 1.0))).length();
}

QString name_or(const QString& name, const char* otherwise) {
  return name.isEmpty() ? otherwise : name;
}

class PlotFigure : public Figure {
 public:
  explicit PlotFigure(Plot plot) : plot_(std::move(plot)) {
    Extent values;
    for (const Series& series : plot_.series) {
      check_lengths(series);
      for (const double value : series.values) values.add(value);
    }
    coloured_ = !values.empty();
    plot_.scale = plot_.scale.fitted(values.least, values.most);
    std::tie(x_, y_) = rulers_for(plot_);
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const Legend legend(plot_, frame.rect.width(), frame.style);
    const Axes axes = axes_in(frame);
    painter.setRenderHint(QPainter::Antialiasing);
    draw_axis_titles(painter, axes, frame);
    draw_curves(painter, plot_, axes, frame);
    draw_markers(painter, plot_, axes, frame);
    draw_rule_labels(painter, plot_, axes, frame.style);
    legend.draw(painter, axes.area, axes.outer().top() - legend.height(), frame);
    if (coloured_) {
      draw_colour_bar(painter, axes.area.center().x(), axes.outer().bottom(), plot_.scale, frame);
    }
  }

  double natural_height(const Frame& frame) const override {
    const double em = frame.style.font_size;
    const double width = frame.rect.width();
    const double extras = Legend(plot_, width, frame.style).height() + bar_height(frame.style);
    if (plot_.shape == Plot::Shape::free) {
      return extras +
             std::clamp(width / plot_.aspect, kLowestPrintedPlot * em, kTallestPrintedPlot * em);
    }
    const QRectF room(0, 0, width, kWidestPrintedSquare * em);
    return extras + Axes(x_, y_, plot_.shape, room, frame.within(room)).outer().height() + 1;
  }

  std::optional<Hit> hit(const QPointF& point, const Frame& frame) const override {
    const Axes axes = axes_in(frame);
    double nearest = kReach * frame.style.font_size;
    if (!axes.area.adjusted(-nearest, -nearest, nearest, nearest).contains(point))
      return std::nullopt;
    Hit hit{.position = axes.values(point)};
    for (const Series& series : plot_.series) {
      for (int marker = 0; marker < marker_count(series); ++marker) {
        const std::optional<QLineF> place = marker_place(series, marker, axes);
        if (!place || distance_to(*place, point) > nearest) continue;
        nearest = distance_to(*place, point);
        hit.item = series.items.empty() ? Item{} : series.items[marker];
        hit.text = describe(series, marker);
      }
    }
    if (hit.text.isEmpty()) hit.text = describe_rules(point, axes);
    return hit;
  }

  QRectF zoom_area(const Frame& frame) const override {
    const Axes axes = axes_in(frame);
    return axes.polar() ? QRectF() : axes.area;
  }

  std::vector<Item> items() const override {
    std::vector<Item> items;
    for (const Series& series : plot_.series) {
      items.insert(items.end(), series.items.begin(), series.items.end());
    }
    return items;
  }

  Table table() const override {
    const auto any = [&](auto member) {
      return std::ranges::any_of(plot_.series,
                                 [&](const Series& s) { return !(s.*member).empty(); });
    };
    const bool errors = any(&Series::error);
    const bool indices = any(&Series::items);
    Table table{.headings = {"Series", name_or(plot_.x.label, "x").toStdString(),
                             name_or(plot_.y.label, "y").toStdString()}};
    if (table.headings[1] == table.headings[2]) {
      table.headings[1] += " (x)";
      table.headings[2] += " (y)";
    }
    if (errors) table.headings.emplace_back("Error");
    if (coloured_) table.headings.push_back(name_or(plot_.scale.label, "Value").toStdString());
    if (indices) table.headings.emplace_back("Index");

    for (const Series& series : plot_.series) {
      for (std::size_t i = 0; i < series.x.size(); ++i) {
        const std::size_t marker = series.kind == Series::Kind::segments ? i / 2 : i;
        const QString category = plot_.x.names.value(qRound(series.x[i]));
        std::vector<Cell> row{series.name.toStdString(), series.x[i], series.y[i]};
        if (!category.isEmpty()) row[1] = category.toStdString();
        if (errors) row.emplace_back(series.error.empty() ? qQNaN() : series.error[i]);
        if (coloured_) row.emplace_back(series.values.empty() ? qQNaN() : series.values[marker]);
        if (indices) row.emplace_back(series.items.empty() ? qQNaN() : series.items[marker].index);
        table.rows.push_back(std::move(row));
      }
    }
    for (const Rule& mark : plot_.marks) table.rows.push_back({mark.label.toStdString(), mark.at});
    for (const Rule& line : plot_.references)
      table.rows.push_back({line.label.toStdString(), "", line.at});
    for (std::vector<Cell>& row : table.rows) row.resize(table.headings.size());
    return table;
  }

 private:
  double bar_height(const Style& style) const { return coloured_ ? colour_bar_height(style) : 0; }

  Axes axes_in(const Frame& frame) const {
    const double legend = Legend(plot_, frame.rect.width(), frame.style).height();
    return {x_, y_, plot_.shape, frame.rect.adjusted(0, legend, 0, -bar_height(frame.style)),
            frame};
  }

  QString describe(const Series& series, int marker) const {
    QStringList lines{series.name};
    if (!series.items.empty() && series.items[marker]) {
      const QStringList nouns{"", "Filter ", "Group ", "Patch "};
      const Item& item = series.items[marker];
      lines << nouns[static_cast<int>(item.kind)] + QString::number(item.index);
    }
    if (series.kind != Series::Kind::segments && !plot_.x.hidden) {
      const QString error =
          series.error.empty() ? "" : " ± " + number_text(series.error[marker], 2);
      const double x = series.x[marker];
      lines << plot_.x.names.value(qRound(x), name_or(plot_.x.label, "x") + ": " + number_text(x))
            << name_or(plot_.y.label, "y") + ": " + number_text(series.y[marker]) + error;
    }
    if (!series.values.empty()) {
      lines << name_or(plot_.scale.label, "Value") + ": " + number_text(series.values[marker], 3);
    }
    lines.removeAll(QString());
    return lines.join('\n');
  }

  QString describe_rules(const QPointF& point, const Axes& axes) const {
    constexpr double kNear = 4;
    QStringList lines;
    for (const Rule& mark : plot_.marks) {
      const double across = axes.point({axes.x.share(mark.at), 0}).x();
      if (std::abs(across - point.x()) < kNear) lines << mark.label;
    }
    for (const Rule& line : plot_.references) {
      const double level = axes.point({0, axes.y.share(line.at)}).y();
      if (std::abs(level - point.y()) < kNear) lines << line.label + ": " + number_text(line.at);
    }
    return lines.join('\n');
  }

  Plot plot_;
  Ruler x_;
  Ruler y_;
  bool coloured_ = false;
};

}  // namespace

FigurePtr make_figure(Plot plot) { return std::make_shared<PlotFigure>(std::move(plot)); }

Series histogram(std::span<const float> values, int bins, double low, double high) {
  if (low == high) {
    Extent extent;
    for (const float value : values) extent.add(value);
    std::tie(low, high) = round_range(extent.least, extent.most);
  }
  const double width = (high - low) / bins;
  Series series{.kind = Series::Kind::bars, .y = std::vector<double>(bins)};
  for (int bin = 0; bin < bins; ++bin) series.x.push_back(low + (bin + 0.5) * width);
  for (const float value : values) {
    if (!(value >= low && value <= high)) continue;
    const int bin = std::min(static_cast<int>((value - low) / width), bins - 1);
    series.y[bin] += 1 / (width * static_cast<double>(values.size()));
  }
  return series;
}

}  // namespace patchscope
