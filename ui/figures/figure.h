#pragma once

#include <QObject>
#include <QRectF>
#include <QStringList>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/export/table.h"
#include "ui/figures/style.h"

class QPainter;

namespace patchscope {

/// Something in a figure that the user can pick.
struct Item {
  enum class Kind { none, filter, group, patch, symbol };
  Kind kind = Kind::none;
  int set = 0;  ///< The bank of a filter, or the grouping of a group.
  int index = 0;

  explicit operator bool() const { return kind != Kind::none; }
  bool operator==(const Item&) const = default;
};

/// What lies under a point.
struct Hit {
  Item item;     ///< May be none.
  QString text;  ///< Plain text, for the read-out.
  Item group;    ///< The group in whose column a filter was hit.
  /// In a plot, the coordinates; in a tile, a picture or a heat map, the column and the row.
  QPointF position;
  QRectF outline;  ///< Of what was hit, in the painter's units. May be empty.
};

/// Shows 1 / factor of the content's width and height.
struct Zoom {
  double factor = 1;
  QPointF corner;  ///< The top left of what is shown, as a fraction of the whole.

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
  Progress progress;                     ///< Of an export.
  std::map<QString, QString> rewording;  ///< The user's text in place of a title or a note.

  /// For a figure of many parts: reports the fraction painted, and says whether to go on. It does
  /// not throw, so that the painter is left in order.
  bool advance(double fraction) const;
  Frame within(const QRectF& part) const;
  bool highlights(const Item& item) const;
  /// A title or a note as it is to be drawn.
  QString words(const QString& original) const;
};

class Figure;
using FigurePtr = std::shared_ptr<const Figure>;

/// A figure within another, and where it lies.
struct FigurePart {
  FigurePtr figure;
  QRectF rect;
};

/// The text in a figure that the user may edit or leave out, in reading order.
struct Wording {
  QStringList titles;
  QStringList notes;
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
  /// What a figure of several parts consists of. On the screen each answers to the mouse alone.
  virtual std::vector<FigurePart> parts(const Frame& /*frame*/) const { return {}; }
  virtual std::optional<Hit> hit(const QPointF& point, const Frame& frame) const;
  /// The part of frame.rect that a Zoom magnifies. Empty if there is none.
  virtual QRectF zoom_area(const Frame& frame) const;
  /// What can be picked, in the order that the arrow keys follow.
  virtual std::vector<Item> items() const { return {}; }
  /// The numbers behind the picture.
  virtual Table table() const = 0;
  virtual Wording wording() const { return {}; }
};

}  // namespace patchscope
