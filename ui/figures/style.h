#pragma once

#include <QColor>
#include <QFont>

namespace patchscope {

/// The colours and the type of a figure. All colours are safe for the colour-blind.
struct Style {
  bool dark = false;
  int font_size = 12;  ///< In the painter's units. Margins and marks follow it.
  /// This one has all our symbols, and is wide enough that a substitute never overflows its room.
  QString family = "DejaVu Sans";

  QFont font(bool bold = false) const;
  double line_height() const { return 1.25 * font_size; }

  QColor background() const;
  QColor text() const;
  QColor muted() const;  ///< Axes and notes.
  QColor grid() const;
  QColor highlight() const;
  /// Okabe and Ito's palette, from 0. kNeutral gives the grey of data and of chance.
  QColor series(int index) const;
  static constexpr int kNeutral = -1;

  bool operator==(const Style&) const = default;
};

/// Maps values from `low` to `high` to colours. With low == high, a figure fits it to its values.
struct ColourScale {
  enum class Map {
    diverging,   ///< Blue, neutral, red. It is fitted so that zero is neutral.
    sequential,  ///< Viridis.
    grey,
  };
  Map map = Map::diverging;
  double low = 0;
  double high = 0;
  QString label;

  QColor colour(double value, const Style& style) const;
  /// Itself if it has a range, and otherwise with round limits that cover these values.
  ColourScale fitted(double least, double most) const;
};

}  // namespace patchscope
