#include "ui/figures/parts/ruler.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

constexpr double kEdge = 1e-6;

QString power_of_ten_text(int exponent) {
  if (exponent >= -2 && exponent <= 3) return number_text(std::pow(10.0, exponent));
  const QString raised_digits = "⁰¹²³⁴⁵⁶⁷⁸⁹";
  QString text = exponent < 0 ? "10⁻" : "10";
  for (const QChar digit : QString::number(std::abs(exponent))) {
    text += raised_digits[digit.digitValue()];
  }
  return text;
}

}  // namespace

Ruler::Ruler(Axis axis, const Extent& data) : axis_(std::move(axis)) {
  const bool possible = !axis_.logarithmic || std::min(axis_.low, axis_.high) > 0;
  if (axis_.low != axis_.high && std::isfinite(axis_.high - axis_.low) && possible) {
    if (axis_.low < axis_.high) return;
    std::swap(axis_.low, axis_.high);
    axis_.reversed = !axis_.reversed;
  } else if (!axis_.names.isEmpty()) {
    axis_.low = -0.5;
    axis_.high = static_cast<double>(axis_.names.size()) - 0.5;
  } else if (axis_.logarithmic) {
    axis_.low = data.empty() ? 1 : 1 / round_step(1.02 / data.least);
    axis_.high = data.empty() ? 10 : round_step(1.02 * data.most);
  } else {
    std::tie(axis_.low, axis_.high) = round_range(data.least, data.most);
  }
}

double Ruler::fraction(double value) const {
  const double place = axis_.logarithmic
                           ? std::log(value / axis_.low) / std::log(axis_.high / axis_.low)
                           : (value - axis_.low) / (axis_.high - axis_.low);
  return axis_.reversed ? 1 - place : place;
}

double Ruler::value(double fraction) const {
  const double place = axis_.reversed ? 1 - fraction : fraction;
  if (axis_.logarithmic) return axis_.low * std::pow(axis_.high / axis_.low, place);
  return std::lerp(axis_.low, axis_.high, place);
}

Ruler Ruler::over(double low, double high) const {
  Ruler other = *this;
  std::tie(other.axis_.low, other.axis_.high) = std::minmax(low, high);
  return other;
}

std::vector<Tick> Ruler::ticks(double most) const {
  if (axis_.hidden) return {};
  most = std::clamp(most, 2.0, 10.0);
  if (axis_.logarithmic && axis_.high > 5 * axis_.low) return logarithmic_ticks(most);

  const double span = axis_.high - axis_.low;
  double step = round_step(span / most);
  if (axis_.step > 0 && span >= 2 * axis_.step * (1 - kEdge)) {
    step = axis_.step * std::ceil(span / most / axis_.step - kEdge);
  }
  if (!axis_.names.isEmpty()) step = 1;
  const double first = std::ceil(axis_.low / step - kEdge);
  const int count = static_cast<int>(std::floor(axis_.high / step + kEdge) - first) + 1;
  if (count < 2 && axis_.names.isEmpty() && most < 10) return ticks(most + 1);

  std::vector<Tick> ticks;
  for (int i = 0; i < count; ++i) {
    const double at = (first + i) * step;
    ticks.push_back(
        {at, axis_.names.isEmpty() ? tick_text(at, step) : axis_.names.value(qRound(at))});
  }
  return ticks;
}

std::vector<Tick> Ruler::logarithmic_ticks(double most) const {
  const double decades = std::log10(axis_.high / axis_.low);
  const int every = static_cast<int>(std::ceil(decades / most));
  const bool between = decades < 1.7 || (3 * decades <= most && axis_.low >= 1e-3);
  std::vector<Tick> ticks;
  const int last = static_cast<int>(std::ceil(std::log10(axis_.high)));
  for (int power = static_cast<int>(std::floor(std::log10(axis_.low))); power <= last; ++power) {
    for (const int digit : {1, 2, 5}) {
      const double at = digit * std::pow(10.0, power);
      const bool wanted = between || (digit == 1 && power % every == 0);
      if (!wanted || fraction(at) < -kEdge || fraction(at) > 1 + kEdge) continue;
      ticks.push_back({at, between ? number_text(at) : power_of_ten_text(power)});
    }
  }
  return ticks;
}

}  // namespace patchscope
