#include "ui/figures/parts/numbers.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

constexpr double kSlack = 1e-6;  // Covers the rounding of float32.

double next_on_ladder(double value, std::initializer_list<double> ladder) {
  if (!(value > 0) || !std::isfinite(value)) return 1;
  const double decade = std::pow(10.0, std::floor(std::log10(value)));
  for (const double rung : ladder) {
    if (rung * decade >= value * (1 - kSlack)) return rung * decade;
  }
  return 10 * decade;
}

QString with_true_minus(QString text) { return text.replace('-', QChar(0x2212)); }

}  // namespace

void Extent::add(double value) {
  if (!std::isfinite(value)) return;
  least = std::min(least, value);
  most = std::max(most, value);
}

double round_step(double value) { return next_on_ladder(value, {1, 2, 5}); }

double round_limit(double value) {
  return next_on_ladder(value, {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8});
}

std::pair<double, double> round_range(double least, double most) {
  if (!std::isfinite(most - least)) return {0, 1};
  if (most - least <= kSlack * std::abs(most)) {
    if (most == 0) return {0, 1};
    const double margin = 0.1 * std::abs(most);
    least -= margin;
    most += margin;
  }
  const double step = round_step((most - least) / 12);
  return {std::floor(least / step + kSlack) * step, std::ceil(most / step - kSlack) * step};
}

QString number_text(double value, int digits) {
  if (value == 0) return "0";
  const bool whole_digits_fit = std::abs(value) >= std::pow(10, digits) && std::abs(value) < 1e9;
  if (whole_digits_fit) return with_true_minus(QString::number(value, 'f', 0));
  return with_true_minus(QString::number(value, 'g', digits).replace("e-0", "e-").remove('+'));
}

QString tick_text(double value, double step) {
  if (std::abs(value) < kSlack * step) return "0";
  if (step < 1e-4 || step >= 1e9) return number_text(value, 6);
  if (step >= 1e6) return number_text(value / 1e6, 6) + "M";
  if (step >= 2e3) return number_text(value / 1e3, 6) + "k";
  int decimals = 0;
  for (double scaled = step; decimals < 6; scaled *= 10, ++decimals) {
    if (std::abs(scaled - std::round(scaled)) < kSlack * scaled) break;
  }
  return with_true_minus(QString::number(value, 'f', decimals));
}

}  // namespace patchscope
