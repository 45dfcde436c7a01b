#pragma once

#include "ui/figures/group_columns.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {

/// Where the columns of groups lie in a frame, before any zoom. From the top, a column holds its
/// group's number, `depth` members and the mean.
struct GroupLayout {
  /// `columns.groups` must be filled in.
  GroupLayout(const GroupColumns& columns, const Frame& frame);

  QRectF column(int index) const;  ///< From the first member to the mean.
  /// A member's tile, or at rank `depth` the mean's.
  QRectF tile(int index, int rank) const;
  /// Every tile, with its weight bar.
  std::vector<QRectF> cells() const;
  double band_height() const;

  int shown = 0;  ///< Groups, from the first.
  int per_band = 1;
  int depth = 1;
  Lattice lattice;
  double bar = 0;     ///< The room under each member for its weight bar.
  double header = 0;  ///< For the groups' numbers.
  double gutter = 0;  ///< For the names of the rows.
  double spacer = 0;  ///< Sets the means and the bands apart.
  QRectF content;

 private:
  int bands() const { return (shown + per_band - 1) / per_band; }
  Lattice fitted(QSize pixels, const Frame& frame) const;
  void drop_to_fit(QSize pixels, const Frame& frame);
};

}  // namespace patchscope
