#include "ui/figures/group_columns.h"

#include <QPainter>
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/numeric/product.h"
#include "ui/figures/parts/group_layout.h"
#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/numbers.h"
#include "ui/figures/text_figure.h"
#include "ui/text.h"

namespace patchscope {
namespace {

struct ColumnMember {
  int vector = 0;
  float weight = 0;
};

/// Strongest first. A weight of zero makes no member.
std::vector<ColumnMember> column_members(std::span<const float> weights, int depth) {
  std::vector<ColumnMember> members;
  for (int i = 0; i < std::ssize(weights); ++i) {
    if (std::abs(weights[i]) > 0) members.push_back({i, weights[i]});
  }
  const auto kept = std::min<std::ptrdiff_t>(depth, std::ssize(members));
  std::ranges::partial_sort(members, members.begin() + kept, {}, [](const ColumnMember& member) {
    return std::pair(-std::abs(member.weight), member.vector);
  });
  members.resize(kept);
  return members;
}

class GroupColumnsFigure : public Figure {
 public:
  explicit GroupColumnsFigure(GroupColumns columns) : columns_(std::move(columns)) {
    const Matrix& weights = columns_.grouping.weights;
    if (columns_.groups.empty()) {
      columns_.groups.resize(weights.rows());
      std::iota(columns_.groups.begin(), columns_.groups.end(), 0);
    }
    columns_.grouping.depth = std::clamp(columns_.grouping.depth, 1, weights.cols());
    for (const int group : columns_.groups) {
      members_.push_back(column_members(weights.row(group), columns_.grouping.depth));
    }
    const Tiles& tiles = columns_.tiles;
    means_ = {product(weights.select_rows(columns_.groups), tiles.pixels), tiles.height,
              tiles.width, tiles.channels};
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const GroupLayout layout(columns_, frame);
    painter.save();
    if (frame.zoom.factor > 1) painter.setClipRect(window(layout, frame), Qt::IntersectClip);
    for (int index = 0; index < layout.shown && frame.advance(1.0 * index / layout.shown);
         ++index) {
      if (zoomed(layout.column(index), frame.rect, frame).intersects(frame.rect)) {
        paint_column(painter, index, layout, frame);
      }
    }
    draw_gaps(painter, layout.cells(), layout.lattice.gap, frame);
    for (int index = 0; index < layout.shown; ++index)
      paint_highlights(painter, index, layout, frame);
    painter.restore();
    paint_labels(painter, layout, frame);
  }

  double natural_height(const Frame& frame) const override {
    return GroupLayout(columns_, frame.within({0, 0, frame.rect.width(), kAnyHeight}))
        .content.height();
  }

  std::optional<Hit> hit(const QPointF& point, const Frame& frame) const override {
    const GroupLayout layout(columns_, frame);
    for (int index = 0; index < layout.shown; ++index) {
      const QRectF column = zoomed(layout.column(index), frame.rect, frame);
      if (!column.adjusted(0, -layout.header, 0, 0).contains(point)) continue;
      const Item group = group_item(index);
      const QString name =
          to_qt(columns_.grouping.symbol) + " group " + QString::number(group.index);
      for (int rank = 0; rank < shown_members(index, layout); ++rank) {
        const QRectF tile = zoomed(layout.tile(index, rank), frame.rect, frame);
        if (!tile.adjusted(0, 0, 0, layout.bar * frame.zoom.factor).contains(point)) continue;
        const ColumnMember& member = members_[index][rank];
        const QString detail =
            QString("\nFilter %1, weight %2").arg(member.vector).arg(number_text(member.weight, 3));
        return Hit{.item = member_item(member),
                   .text = name + detail,
                   .group = group,
                   .outline = tile & window(layout, frame)};
      }
      const bool mean = zoomed(layout.tile(index, layout.depth), frame.rect, frame).contains(point);
      const QString detail = mean ? "\nThe weighted mean of all its members" : "";
      return Hit{.item = group,
                 .text = name + detail,
                 .group = group,
                 .outline = column & window(layout, frame)};
    }
    return std::nullopt;
  }

  QRectF zoom_area(const Frame& frame) const override { return frame.rect; }

  std::vector<Item> items() const override {
    std::vector<Item> items(members_.size());
    for (int index = 0; index < std::ssize(items); ++index) items[index] = group_item(index);
    return items;
  }

  Table table() const override {
    Table table{.headings = {"Group", "Rank", "Filter", "Weight"}};
    for (int index = 0; index < std::ssize(members_); ++index) {
      double rank = 0;
      for (const ColumnMember& member : members_[index]) {
        table.rows.push_back({static_cast<double>(columns_.groups[index]), ++rank,
                              static_cast<double>(member.vector), member.weight});
      }
    }
    return table;
  }

 private:
  Item group_item(int index) const {
    return {Item::Kind::group, columns_.grouping_index, columns_.groups[index]};
  }

  Item member_item(const ColumnMember& member) const {
    return {Item::Kind::filter, columns_.grouping.bank, member.vector};
  }

  int shown_members(int index, const GroupLayout& layout) const {
    return std::min(layout.depth, static_cast<int>(members_[index].size()));
  }

  void paint_column(QPainter& painter, int index, const GroupLayout& layout,
                    const Frame& frame) const {
    const Tiles& tiles = columns_.tiles;
    const std::vector<ColumnMember>& members = members_[index];
    float peak = 0;
    for (const ColumnMember& member : members) {
      peak = std::max(peak, std::abs(member.weight) * tiles.peak(member.vector));
    }
    for (int rank = 0; rank < shown_members(index, layout); ++rank) {
      const QRectF rect = zoomed(layout.tile(index, rank), frame.rect, frame);

      // A negative limit turns the tile over, as its weight does.
      const auto [vector, weight] = members[rank];
      const float limit =
          columns_.equal_contrast ? std::copysign(tiles.peak(vector), weight) : peak / weight;
      draw_pixels(painter, rect, tile_image(tiles, vector, limit), frame);
      if (!columns_.equal_contrast) continue;
      QRectF bar(rect.bottomLeft(),
                 QSizeF(rect.width(), snapped(0.7 * layout.bar, frame) * frame.zoom.factor));
      painter.fillRect(bar, frame.style.grid());
      bar.setWidth(bar.width() * std::abs(weight / members.front().weight));
      painter.fillRect(bar, frame.style.series(weight > 0 ? 1 : 0));
    }
    draw_pixels(painter, zoomed(layout.tile(index, layout.depth), frame.rect, frame),
                tile_image(means_, index), frame);
  }

  /// Where zoomed tiles show.
  static QRectF window(const GroupLayout& layout, const Frame& frame) {
    return frame.rect.adjusted(layout.gutter, layout.header, 0, 0);
  }

  /// Under a zoom they stay at the edges, beside what is in sight.
  void paint_labels(QPainter& painter, const GroupLayout& layout, const Frame& frame) const {
    const QFont font = frame.style.font();
    const double em = frame.style.font_size;
    const auto in_sight = [&](const QRectF& rect) {
      return frame.zoom.factor > 1 ? zoomed(rect, frame.rect, frame) & window(layout, frame) : rect;
    };
    painter.setFont(font);
    const double number = text_width(QString::number(std::ranges::max(columns_.groups)), font);
    const double pitch = (layout.lattice.tile.width() + layout.lattice.gap) * frame.zoom.factor;
    const int every = static_cast<int>(std::ceil((number + 0.25 * em) / pitch));
    int named_band = -1;
    for (int index = 0; index < layout.shown; ++index) {
      const QRectF column = in_sight(layout.column(index));
      if (column.isEmpty()) continue;
      const int group = columns_.groups[index];
      const bool starred = !frame.for_export && std::ranges::count(columns_.starred, group) > 0;
      const QString text = (starred ? "★" : "") + QString::number(group);
      const double width = text_width(text, font);
      const QRectF above(column.center().x() - width / 2, column.top() - layout.header, width,
                         frame.style.line_height());
      const bool cut_off = frame.zoom.factor > 1 && column.width() < std::min(width, pitch / 2);
      painter.setPen(starred ? frame.style.highlight() : frame.style.muted());
      if (index % layout.per_band % every == 0 && !cut_off && above.right() <= frame.rect.right()) {
        draw_line(painter, above, Qt::AlignHCenter, text);
      }
      if (std::exchange(named_band, index / layout.per_band) == index / layout.per_band) continue;
      painter.setPen(frame.style.muted());
      QRectF side(column.left() - layout.gutter, above.top(), layout.gutter - 0.6 * em,
                  above.height());
      draw_line(painter, side, Qt::AlignRight, "Group");
      const QRectF mean = in_sight(layout.tile(index, layout.depth));
      side.moveCenter({side.center().x(), mean.center().y()});
      if (mean.height() > em / 2) draw_line(painter, side, Qt::AlignRight, "Mean");
    }
  }

  void paint_highlights(QPainter& painter, int index, const GroupLayout& layout,
                        const Frame& frame) const {
    if (frame.highlights(group_item(index))) {
      draw_highlight(painter, zoomed(layout.column(index), frame.rect, frame), frame.style);
    }
    for (int rank = 0; rank < shown_members(index, layout); ++rank) {
      if (!frame.highlights(member_item(members_[index][rank]))) continue;
      draw_highlight(painter, zoomed(layout.tile(index, rank), frame.rect, frame), frame.style);
    }
  }

  GroupColumns columns_;
  std::vector<std::vector<ColumnMember>> members_;  // By column, as are the means.
  Tiles means_;
};

}  // namespace

FigurePtr make_figure(GroupColumns columns) {
  if (columns.grouping.weights.empty()) return message_figure("There are no groups.");
  return std::make_shared<GroupColumnsFigure>(std::move(columns));
}

}  // namespace patchscope
