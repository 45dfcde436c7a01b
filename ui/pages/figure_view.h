#pragma once

#include <QWidget>

#include "ui/figures/figure.h"

namespace patchscope {

/// Shows a figure, light or dark as the palette is, on its parent's background. It gives tooltips,
/// picking by mouse and arrow keys, zoom (Ctrl+wheel, + and −, 0 to fit), panning by drag, and a
/// context menu to export and copy.
class FigureView : public QWidget {
  Q_OBJECT

 public:
  explicit FigureView(QWidget* parent = nullptr);

  /// Cheap, and keeps the zoom. Null shows the placeholder.
  void set_figure(FigurePtr figure);
  const FigurePtr& figure() const { return figure_; }
  void set_placeholder(const QString& text);
  void set_highlighted(std::vector<Item> items);
  /// Suggests a file name for exports.
  void set_export_name(const QString& name) { export_name_ = name; }
  /// Lets the wheel zoom without Ctrl, for a view that lies in nothing that scrolls.
  void set_wheel_zooms(bool zooms) { wheel_zooms_ = zooms; }
  /// Asks the layout for the figure's natural height, for a view in a scrolling column.
  void set_natural_height(bool natural);

  Frame frame() const;
  std::optional<Hit> hit(const QPointF& point) const;

  void zoom_in();
  void zoom_out();
  void zoom_to_fit();
  void open_export_dialog();
  void copy_to_clipboard();

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;
  int heightForWidth(int width) const override;

 signals:
  /// By a click or an arrow key.
  void picked(const patchscope::Hit& hit);
  /// By a double click or Enter.
  void activated(const patchscope::Hit& hit);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  QRectF zoom_area() const;
  void step_zoom(int steps, const QPointF& anchor);
  void set_zoom(Zoom zoom);
  void step_selection(int steps);
  void show_tooltip(const QString& text, const QPoint& point);

  FigurePtr figure_;
  QString placeholder_;
  QString export_name_ = "figure";
  std::vector<Item> highlighted_;
  Zoom zoom_;
  QPointF pressed_at_;
  QPointF corner_at_press_;
  int wheel_remainder_ = 0;
  bool dragging_ = false;
  bool wheel_zooms_ = false;
};

}  // namespace patchscope
