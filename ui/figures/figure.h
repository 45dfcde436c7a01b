#pragma once

#include <QRectF>
#include <QString>
#include <memory>
#include <optional>
#include <vector>

#include "core/export/table.h"
#include "ui/figures/style.h"

class QPainter;

namespace patchscope {

/// Something in a figure that the user can pick.
struct Item {
  enum class Kind { none, filter, group, patch };
  Kind kind = Kind::none;
  int set = 0;  ///< The bank of a filter, or the grouping of a group.
  int index = 0;

  explicit operator bool() const { return kind != Kind::none; }
  bool operator==(const Item&) const = default;
};

/// What lies under a point.
struct Hit {
  Item item;     ///< May be none.
  QString text;  ///< Plain text, for a tooltip.
  Item group;    ///< The group in whose column a filter was hit.
  /// In a plot, the coordinates; in a tile, a picture or a heat map, the column and the row.
  QPointF position;
};

/// Shows 1 / factor of the content's width and height.
struct Zoom {
  int factor = 1;
  QPointF corner;  ///< The top left of what is shown, as a share of the whole.

  bool operator==(const Zoom&) const = default;
};

/// Where and how a figure is painted. The painter's origin lies on a device pixel.
struct Frame {
  QRectF rect;
  Style style;
  double pixel_ratio = 1;   ///< Device pixels to one of the painter's units.
  bool for_export = false;  ///< Nothing may be left out for lack of room.
  bool vector = false;      ///< PDF or SVG, which have no pixels to align with.
  Zoom zoom;
  std::vector<Item> highlighted;
  Progress progress;  ///< Of an export.

  /// For a figure of many parts: reports the share painted, and says whether to go on. It does not
  /// throw, so that the painter is left in order.
  bool advance(double share) const;
  Frame within(const QRectF& part) const;
  bool highlights(const Item& item) const;
};

/// A picture that is drawn by the same code on the screen and in a file. It never changes, so it
/// may be made on any thread. Painting off the main thread needs the main event loop to be running.
/// Make one from a plain value with make_figure().
class Figure {
 public:
  virtual ~Figure() = default;

  /// Stays inside frame.rect, and leaves the background to the caller.
  virtual void paint(QPainter& painter, const Frame& frame) const = 0;
  /// The height that suits the width of frame.rect.
  virtual double natural_height(const Frame& frame) const = 0;
  virtual std::optional<Hit> hit(const QPointF& point, const Frame& frame) const;
  /// The part of frame.rect that a Zoom magnifies. Empty if there is none.
  virtual QRectF zoom_area(const Frame& frame) const;
  /// What can be picked, in the order that the arrow keys follow.
  virtual std::vector<Item> items() const { return {}; }
  /// The numbers behind the picture.
  virtual Table table() const = 0;
};

using FigurePtr = std::shared_ptr<const Figure>;

}  // namespace patchscope
