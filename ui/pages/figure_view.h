#pragma once

#include <QPointer>
#include <QWidget>

#include "ui/figures/pane_set.h"

class QLabel;

namespace patchscope {

/// Shows a figure, light or dark as the palette is, on its parent's background. Every plot and
/// mosaic in it answers to the same gestures, which docs/tour.md lists, and has a read-out under
/// the pointer and a context menu to export and copy.
class FigureView : public QWidget {
  Q_OBJECT

 public:
  explicit FigureView(QWidget* parent = nullptr);
  ~FigureView() override;

  /// Cheap, and keeps the zoom. Null shows the placeholder, and forgets the zoom.
  void set_figure(FigurePtr figure);
  const FigurePtr& figure() const { return figure_; }
  void set_placeholder(const QString& text);
  void set_highlighted(std::vector<Item> items);
  /// Suggests a file name for exports. If it names a View, the Export menu starts on that view.
  void set_export_name(const QString& name) { export_name_ = name; }
  const QString& export_name() const { return export_name_; }
  /// Asks the layout for the figure's natural height, for a view in a scrolling column.
  void set_natural_height(bool natural);

  Frame frame() const;
  std::optional<Hit> hit(const QPointF& point) const;

  bool zoomed() const;
  void zoom_to_fit();
  void open_export_dialog();
  void copy_to_clipboard();

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;
  int heightForWidth(int width) const override;

 signals:
  /// By a click or an arrow key.
  void picked(const patchscope::Hit& hit);
  /// By Enter, or by a double click where there is no zoom to reset.
  void activated(const patchscope::Hit& hit);
  /// What is under the pointer changed. The item is none once it has left.
  void hovered(const patchscope::Item& item);

 protected:
  void leaveEvent(QEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  enum class Drag { none, pan, box };

  /// The figure, or the placeholder.
  FigurePtr shown() const;
  /// Brought up to date with the figure, the size and the theme.
  PaneSet& panes() const;
  void zoom_all(double factor);
  void redraw();
  bool yields_wheel(const QWheelEvent& event) const;
  void step_selection(int steps);
  void read_out(std::optional<Hit> hit);
  void paint_overlay(QPainter& painter) const;

  FigurePtr figure_;
  QString placeholder_;
  QString export_name_ = "figure";
  std::vector<Item> highlighted_;

  mutable PaneSet panes_;

  QPointF pointer_;
  QPointF pressed_at_;
  Drag drag_ = Drag::none;
  bool click_pending_ = false;
  std::optional<Hit> under_pointer_;
  QPointer<QLabel> readout_;
};

}  // namespace patchscope
