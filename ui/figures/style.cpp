#include "ui/figures/style.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "ui/figures/parts/numbers.h"

namespace patchscope {
namespace {

constexpr std::array<QRgb, 7> kLightSeries{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                           0xe69f00, 0x56b4e9, 0x222222};
constexpr std::array<QRgb, 7> kDarkSeries{0x56b4e9, 0xe69f00, 0x2fc49b, 0xcc79a7,
                                          0xf0e442, 0xe8763a, 0xeeeeee};

// Cynthia Brewer's RdBu, and for dark backgrounds the same hues rising out of grey.
constexpr std::array<QRgb, 7> kLightDiverging{0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf2f2f2,
                                              0xfddbc7, 0xef8a62, 0xb2182b};
constexpr std::array<QRgb, 7> kDarkDiverging{0x9fd4ff, 0x4a97d6, 0x335a7d, 0x35373c,
                                             0x7d4636, 0xdb6b45, 0xffb699};
constexpr std::array<QRgb, 9> kViridis{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                       0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
constexpr std::array<QRgb, 2> kGreys{0x000000, 0xffffff};

QColor interpolated(std::span<const QRgb> stops, double share) {
  const double place = share * static_cast<double>(stops.size() - 1);
  const auto first = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  const auto mix = [&](int (*channel)(QRgb)) {
    const double from = channel(stops[first]);
    return qRound(std::lerp(from, channel(stops[first + 1]), place - static_cast<double>(first)));
  };
  return {mix(qRed), mix(qGreen), mix(qBlue)};
}

}  // namespace

QFont Style::font(bool bold) const {
  QFont font(QStringList{family, Style().family});
  // With no ligatures, text can be searched for and copied out of a PDF.
  font.setStyleHint(QFont::SansSerif, QFont::PreferNoShaping);
  font.setPixelSize(font_size);
  font.setBold(bold);
  // Hinted text changes its width with the scale, and a layout must hold at any resolution.
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

QColor Style::background() const { return dark ? QColor(0x1e2024) : QColor(0xffffff); }
QColor Style::text() const { return dark ? QColor(0xe4e6ea) : QColor(0x1c1e22); }
QColor Style::muted() const { return dark ? QColor(0xa0a6b0) : QColor(0x5a606a); }
QColor Style::grid() const { return dark ? QColor(0x383b42) : QColor(0xe4e6ea); }
QColor Style::highlight() const { return dark ? QColor(0xffb020) : QColor(0xf08c00); }

QColor Style::series(int index) const {
  if (index < 0) return dark ? QColor(0x8a909a) : QColor(0x8c929b);
  return {(dark ? kDarkSeries : kLightSeries)[index % kLightSeries.size()]};
}

QColor ColourScale::colour(double value, const Style& style) const {
  const double place = (value - low) / (high - low);
  if (std::isnan(place)) return style.grid();
  const double share = std::clamp(place, 0.0, 1.0);
  if (map == Map::sequential) return interpolated(kViridis, share);
  if (map == Map::grey) return interpolated(kGreys, share);
  return interpolated(style.dark ? kDarkDiverging : kLightDiverging, share);
}

ColourScale ColourScale::fitted(double least, double most) const {
  if (low != high) return *this;
  ColourScale scale = *this;
  if (map == Map::diverging) {
    scale.high = round_limit(std::max(std::abs(least), std::abs(most)));
    scale.low = -scale.high;
  } else {
    std::tie(scale.low, scale.high) = round_range(least, most);
  }
  return scale;
}

}  // namespace patchscope
