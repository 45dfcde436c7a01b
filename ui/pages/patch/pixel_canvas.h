#pragma once

#include <QImage>
#include <QWidget>

namespace patchscope {

/// A picture with a box on it, which the mouse drags and the arrow keys move.
class PixelCanvas : public QWidget {
  Q_OBJECT

 public:
  explicit PixelCanvas(QWidget* parent = nullptr);

  void set_picture(const QImage& picture);
  /// In the picture's pixels. An empty box is not drawn.
  void set_box(const QRect& box);
  /// Where the middle of a pixel lies in the widget.
  QPointF place_of(const QPoint& pixel) const;

  QSize minimumSizeHint() const override { return {96, 96}; }

 signals:
  /// The mouse is down on this pixel. `other` is for the right button, or Shift.
  void touched(const QPoint& pixel, bool other);
  /// By an arrow key.
  void nudged(const QPoint& step);
  /// By Enter. `other` is for Shift.
  void stamped(bool other);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF picture_area() const;

  QImage picture_;
  QImage scaled_;  ///< Kept, since shrinking a photograph smoothly takes longer than a frame.
  QRect box_;
};

}  // namespace patchscope
