#pragma once

#include "ui/figures/parts/numbers.h"
#include "ui/figures/plot.h"

namespace patchscope {

struct Tick {
  double value = 0;
  QString label;
};

/// An axis whose range is settled. It maps values to fractions of its length: from the left, or
/// from the bottom.
class Ruler {
 public:
  Ruler() = default;
  /// `data` sets the range if the axis has none. For a logarithmic axis it holds positive values.
  Ruler(Axis axis, const Extent& data);

  const Axis& axis() const { return axis_; }
  /// Not finite for a value that the axis cannot show.
  double fraction(double value) const;
  double value(double fraction) const;
  /// The same axis over another range.
  Ruler over(double low, double high) const;
  /// At round values, and about `most` or fewer.
  std::vector<Tick> ticks(double most) const;

 private:
  std::vector<Tick> logarithmic_ticks(double most) const;

  Axis axis_{.high = 1};
};

}  // namespace patchscope
