#pragma once

#include <QString>
#include <limits>
#include <utility>

// Round numbers keep axes and contrast steady while the values behind them drift.

namespace patchscope {

/// The least and the most of the finite values added.
struct Extent {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();

  void add(double value);
  bool empty() const { return least > most; }
};

/// The least of 1, 2 and 5 times a power of ten that reaches `value`.
double round_step(double value);
/// The same on a finer ladder, and 1 for a value that is not positive and finite.
double round_limit(double value);
/// A range with round ends that covers these. It is never empty.
std::pair<double, double> round_range(double least, double most);

/// To `digits` significant digits, with a true minus sign, whatever the locale.
QString number_text(double value, int digits = 4);
/// With just the decimals that multiples of `step` need, and thousands as "k" where they are long.
QString tick_text(double value, double step);

}  // namespace patchscope
