#pragma once

#include "ui/figures/parts/axes.h"

namespace patchscope {

/// The names of a plot's series, if there are several, and its note: in lines above the axes.
class Legend {
 public:
  Legend(const Plot& plot, double width, const Style& style);

  double height() const { return height_; }
  /// Flush with the right of `area`, as far as frame.rect allows.
  void draw(QPainter& painter, const QRectF& area, double top, const Frame& frame) const;

 private:
  struct Entry {
    const Series* series;  ///< Null for the note.
    QString text;
    QRectF rect;
  };

  std::vector<Entry> entries_;
  double width_ = 0;
  double height_ = 0;
};

/// Labels the marks and the reference lines, each where it covers no other and, if it can, no
/// curve.
void draw_rule_labels(QPainter& painter, const Plot& plot, const Axes& axes, const Style& style);

}  // namespace patchscope
