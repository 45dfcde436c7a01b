#include "ui/figures/parts/group_layout.h"

#include <algorithm>
#include <cmath>

#include "ui/figures/parts/lettering.h"

namespace patchscope {
namespace {

// In ems.
constexpr double kSmallestPrintedMember = 1.5;
constexpr double kLargestPrintedMember = 3.5;
constexpr int kFewestMembers = 3;

}  // namespace

GroupLayout::GroupLayout(const GroupColumns& columns, const Frame& frame)
    : shown(static_cast<int>(columns.groups.size())), depth(columns.grouping.depth) {
  const double em = frame.style.font_size;
  const QSize pixels = columns.tiles.size();
  bar = columns.equal_contrast ? snapped(0.35 * em, frame) : 0;
  header = snapped(frame.style.line_height() + 0.1 * em, frame);
  gutter = snapped(text_width("Group", frame.style.font()) + 0.6 * em, frame);
  spacer = snapped(0.45 * em, frame);

  if (frame.for_export || frame.rect.height() >= kAnyHeight) {
    const double room = std::max(frame.rect.width() - gutter, 1.0);
    const int band_count = static_cast<int>(std::ceil(shown * kSmallestPrintedMember * em / room));
    per_band = (shown + band_count - 1) / band_count;
    QRectF limited = frame.rect;
    limited.setWidth(gutter + std::min(room, per_band * kLargestPrintedMember * em));
    lattice = fitted(pixels, frame.within(limited));
  } else {
    int best = shown;
    for (int band_count = 1; band_count <= std::min(shown, 16); ++band_count) {
      per_band = (shown + band_count - 1) / band_count;
      const Lattice candidate = fitted(pixels, frame);
      if (candidate.tile.width() > lattice.tile.width())
        std::tie(lattice, best) = std::pair(candidate, per_band);
    }
    per_band = best;
    if (columns.may_drop) drop_to_fit(pixels, frame);
  }

  const QSizeF size(gutter + lattice.width(per_band), bands() * (band_height() + spacer) - spacer);
  content = {placed(size, frame.rect, frame), size};
}

Lattice GroupLayout::fitted(QSize pixels, const Frame& frame) const {
  const double extras = bands() * (header + depth * bar + 2 * spacer) - spacer;
  const QSizeF room = frame.rect.size() - QSizeF(gutter, extras);
  return fit_lattice(pixels, per_band, bands() * (depth + 1), room, frame);
}

// Large tiles say more than many, so members go first and then groups.
void GroupLayout::drop_to_fit(QSize pixels, const Frame& frame) {
  Lattice good = comfortable_lattice(pixels, frame);
  const QSizeF one_step = QSizeF(pixels) / frame.pixel_ratio;
  for (; good.tile.width() > lattice.tile.width() + 1e-6; good.tile -= one_step) {
    const double for_members = frame.rect.height() - header - spacer - good.tile.height();
    const int members = static_cast<int>(for_members / (good.tile.height() + good.gap + bar));
    const int across =
        static_cast<int>((frame.rect.width() - gutter + good.gap) / (good.width(1) + good.gap));
    if (members < std::min(depth, kFewestMembers) || across < 1) continue;
    lattice = good;
    depth = std::min(depth, members);
    per_band = std::min(shown, across);
    const int room = static_cast<int>((frame.rect.height() + spacer) / (band_height() + spacer));
    shown = std::min(shown, per_band * std::max(room, 1));
    per_band = (shown + bands() - 1) / bands();
    lattice = fitted(pixels, frame);
    return;
  }
}

double GroupLayout::band_height() const {
  return header + lattice.height(depth + 1) + depth * bar + spacer;
}

std::vector<QRectF> GroupLayout::cells() const {
  std::vector<QRectF> cells;
  for (int index = 0; index < shown; ++index) {
    for (int rank = 0; rank <= depth; ++rank)
      cells.push_back(tile(index, rank).adjusted(0, 0, 0, rank < depth ? bar : 0));
  }
  return cells;
}

QRectF GroupLayout::column(int index) const {
  const int band = index / per_band;
  const QPointF offset(gutter + (index % per_band) * (lattice.tile.width() + lattice.gap),
                       header + band * (band_height() + spacer));
  return {content.topLeft() + offset, QSizeF(lattice.tile.width(), band_height() - header)};
}

QRectF GroupLayout::tile(int index, int rank) const {
  const double down = rank * (lattice.tile.height() + lattice.gap + bar);
  return {column(index).topLeft() + QPointF(0, rank == depth ? down + spacer : down), lattice.tile};
}

}  // namespace patchscope
