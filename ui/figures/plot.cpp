#include "ui/figures/plot.h"

#include <algorithm>
#include <stdexcept>

#include "ui/figures/chart.h"

namespace patchscope {
namespace {

void check_lengths(const Series& series) {
  const std::size_t markers = series.x.size() / (series.kind == Series::Kind::segments ? 2 : 1);
  const auto fits = [](const auto& list, std::size_t size) {
    return list.empty() || list.size() == size;
  };
  if (series.x.size() != series.y.size() || !fits(series.error, series.x.size()) ||
      !fits(series.values, markers) || !fits(series.items, markers)) {
    throw std::invalid_argument("The arrays of a series differ in length.");
  }
}

std::string heading_or(const QString& name, const char* otherwise) {
  return name.isEmpty() ? otherwise : name.toStdString();
}

class PlotFigure : public Chart {
 public:
  using Chart::Chart;

  std::vector<Item> items() const override {
    std::vector<Item> items;
    for (const Series& series : plot().series) {
      items.insert(items.end(), series.items.begin(), series.items.end());
    }
    return items;
  }

  Table table() const override {
    const auto any = [&](auto member) {
      return std::ranges::any_of(plot().series,
                                 [&](const Series& s) { return !(s.*member).empty(); });
    };
    const bool errors = any(&Series::error);
    const bool indices = any(&Series::items);
    Table table{
        .headings = {"Series", heading_or(plot().x.label, "x"), heading_or(plot().y.label, "y")}};
    if (table.headings[1] == table.headings[2]) {
      table.headings[1] += " (x)";
      table.headings[2] += " (y)";
    }
    if (errors) table.headings.emplace_back("Error");
    if (has_colour_bar()) table.headings.push_back(heading_or(plot().scale.label, "Value"));
    if (indices) table.headings.emplace_back("Index");

    for (const Series& series : plot().series) {
      for (std::size_t i = 0; i < series.x.size(); ++i) {
        if (series.kind == Series::Kind::line && std::isnan(series.y[i])) continue;
        const std::size_t marker = series.kind == Series::Kind::segments ? i / 2 : i;
        const QString category = plot().x.names.value(qRound(series.x[i]));
        std::vector<Cell> row{series.name.toStdString(), series.x[i], series.y[i]};
        if (!category.isEmpty()) row[1] = category.toStdString();
        if (errors) row.emplace_back(series.error.empty() ? qQNaN() : series.error[i]);
        if (has_colour_bar())
          row.emplace_back(series.values.empty() ? qQNaN() : series.values[marker]);
        if (indices) row.emplace_back(series.items.empty() ? qQNaN() : series.items[marker].index);
        table.rows.push_back(std::move(row));
      }
    }
    for (const Rule& mark : plot().marks) table.rows.push_back({mark.label.toStdString(), mark.at});
    for (const Rule& line : plot().references)
      table.rows.push_back({line.label.toStdString(), "", line.at});
    for (std::vector<Cell>& row : table.rows) row.resize(table.headings.size());
    return table;
  }
};

}  // namespace

FigurePtr make_figure(Plot plot) {
  for (const Series& series : plot.series) check_lengths(series);
  const double aspect = plot.shape == Plot::Shape::free         ? 0
                        : plot.shape == Plot::Shape::half_polar ? 2
                                                                : 1;
  return std::make_shared<PlotFigure>(std::move(plot), aspect);
}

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
