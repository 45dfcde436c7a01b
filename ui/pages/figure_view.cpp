#include "ui/pages/figure_view.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <array>

#include "ui/export/export_menu.h"
#include "ui/export/figure_dialog.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

// Whole numbers, so that pixels stay whole.
constexpr std::array kZoomFactors{1, 2, 3, 4, 6, 8, 12, 16};
constexpr int kViewMargin = 2;  // Room for a highlight.
constexpr int kWheelNotch = 120;

}  // namespace

FigureView::FigureView(QWidget* parent) : QWidget(parent) {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigureView::set_figure(FigurePtr figure) {
  const bool natural = sizePolicy().hasHeightForWidth();
  const int before = natural ? heightForWidth(width()) : 0;
  figure_ = std::move(figure);
  if (natural && heightForWidth(width()) != before) updateGeometry();
  update();
}

void FigureView::set_placeholder(const QString& text) {
  placeholder_ = text;
  update();
}

void FigureView::set_highlighted(std::vector<Item> items) {
  if (items == highlighted_) return;
  highlighted_ = std::move(items);
  update();
}

void FigureView::set_natural_height(bool natural) {
  QSizePolicy policy(QSizePolicy::Expanding,
                     natural ? QSizePolicy::Preferred : QSizePolicy::Expanding);
  policy.setHeightForWidth(natural);
  setSizePolicy(policy);
}

Frame FigureView::frame() const {
  return {.rect = rect().adjusted(kViewMargin, kViewMargin, -kViewMargin, -kViewMargin),
          .style = {.dark = palette().window().color().lightness() < 128,
                    .font_size = std::max(11, fontInfo().pixelSize() - 1),
                    .family = font().family()},
          .pixel_ratio = devicePixelRatioF(),
          .zoom = zoom_,
          .highlighted = highlighted_};
}

std::optional<Hit> FigureView::hit(const QPointF& point) const {
  return figure_ ? figure_->hit(point, frame()) : std::nullopt;
}

QSize FigureView::sizeHint() const { return {320, 200}; }
QSize FigureView::minimumSizeHint() const { return {80, 40}; }

int FigureView::heightForWidth(int width) const {
  if (!sizePolicy().hasHeightForWidth()) return -1;
  const Frame wide = frame().within(QRectF(0, 0, std::max(width - 2 * kViewMargin, 1), 1));
  const FigurePtr shown = figure_ ? figure_ : message_figure(placeholder_);
  return qCeil(shown->natural_height(wide)) + 2 * kViewMargin;
}

void FigureView::zoom_in() { step_zoom(1, zoom_area().center()); }
void FigureView::zoom_out() { step_zoom(-1, zoom_area().center()); }
void FigureView::zoom_to_fit() { set_zoom({}); }

void FigureView::open_export_dialog() {
  if (figure_) (new FigureDialog(*this, figure_, export_name_))->open();
}

void FigureView::copy_to_clipboard() {
  if (figure_) copy_figure(*this, figure_, remembered_format());
}

QRectF FigureView::zoom_area() const { return figure_ ? figure_->zoom_area(frame()) : QRectF(); }

void FigureView::step_zoom(int steps, const QPointF& anchor) {
  const QRectF area = zoom_area();
  if (area.isEmpty()) return;
  const auto now = std::ranges::find(kZoomFactors, zoom_.factor) - kZoomFactors.begin();
  const int factor =
      kZoomFactors[std::clamp<std::ptrdiff_t>(now + steps, 0, kZoomFactors.size() - 1)];
  const QPointF share((anchor.x() - area.left()) / area.width(),
                      (anchor.y() - area.top()) / area.height());
  set_zoom({factor, zoom_.corner + share / zoom_.factor - share / factor});
}

void FigureView::set_zoom(Zoom zoom) {
  const double most = 1 - 1.0 / zoom.factor;
  zoom_ = {zoom.factor,
           {std::clamp(zoom.corner.x(), 0.0, most), std::clamp(zoom.corner.y(), 0.0, most)}};
  update();
}

void FigureView::step_selection(int steps) {
  const std::vector<Item> items = figure_ ? figure_->items() : std::vector<Item>();
  if (items.empty()) return;
  const auto current = std::ranges::find_first_of(items, highlighted_);
  const auto next = current == items.end() ? 0 : current - items.begin() + steps;
  const Hit hit{.item = items[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(items) - 1)]};
  if (steps == 0) emit activated(hit);
  if (steps != 0) emit picked(hit);
}

bool FigureView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const QPoint point = static_cast<QHelpEvent*>(event)->pos();
  const std::optional<Hit> under = hit(point);
  if (!under || under->text.isEmpty()) return QWidget::event(event);
  show_tooltip(under->text, point);
  return true;
}

void FigureView::show_tooltip(const QString& text, const QPoint& point) {
  const QString markup = "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
  QToolTip::showText(mapToGlobal(point), text.isEmpty() ? QString() : markup, this);
}

void FigureView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Frame now = frame();
  if (now.rect.isEmpty()) return;
  (figure_ ? figure_ : message_figure(placeholder_))->paint(painter, now);
  if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
    painter.setPen(QPen(palette().highlight(), 1, Qt::DotLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
  }
}

void FigureView::mousePressEvent(QMouseEvent* event) {
  pressed_at_ = event->position();
  corner_at_press_ = zoom_.corner;
  dragging_ = false;
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() == Qt::NoButton) {
    const Hit under = hit(event->position()).value_or(Hit{});
    setCursor(under.item         ? Qt::PointingHandCursor
              : zoom_.factor > 1 ? Qt::OpenHandCursor
                                 : Qt::ArrowCursor);
    if (QToolTip::isVisible()) show_tooltip(under.text, event->pos());
    return;
  }
  const QPointF moved = event->position() - pressed_at_;
  const QRectF area = zoom_area();
  if (zoom_.factor == 1 || area.isEmpty()) return;
  if (!dragging_ && moved.manhattanLength() < QApplication::startDragDistance()) return;
  dragging_ = true;
  setCursor(Qt::ClosedHandCursor);
  const QPointF shift(moved.x() / area.width(), moved.y() / area.height());
  set_zoom({zoom_.factor, corner_at_press_ - shift / zoom_.factor});
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
  if (dragging_) unsetCursor();
  if (dragging_ || event->button() != Qt::LeftButton) return;
  if (const std::optional<Hit> under = hit(event->position())) emit picked(*under);
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const std::optional<Hit> under = hit(event->position())) emit activated(*under);
}

void FigureView::wheelEvent(QWheelEvent* event) {
  if (!wheel_zooms_ && !event->modifiers().testFlag(Qt::ControlModifier)) return event->ignore();
  wheel_remainder_ += event->angleDelta().y();
  step_zoom(wheel_remainder_ / kWheelNotch, event->position());
  wheel_remainder_ %= kWheelNotch;
}

void FigureView::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copy_to_clipboard();
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoom_in();
    case Qt::Key_Minus:
      return zoom_out();
    case Qt::Key_0:
      return zoom_to_fit();
    case Qt::Key_Right:
    case Qt::Key_Down:
      return step_selection(1);
    case Qt::Key_Left:
    case Qt::Key_Up:
      return step_selection(-1);
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return step_selection(0);
    default:
      QWidget::keyPressEvent(event);
  }
}

void FigureView::contextMenuEvent(QContextMenuEvent* event) {
  if (!figure_) return;
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("&Export…", this, &FigureView::open_export_dialog);
  menu->addAction("&Copy as Image", this, &FigureView::copy_to_clipboard);
  menu->addAction("Save &Numbers…", this, [this] {
    if (figure_) export_table(*this, figure_->table(), export_name_);
  });
  if (!zoom_area().isEmpty()) {
    menu->addSeparator();
    menu->addAction("Zoom &In\t+", this, &FigureView::zoom_in);
    menu->addAction("Zoom &Out\t−", this, &FigureView::zoom_out)->setEnabled(zoom_.factor > 1);
    menu->addAction("Zoom to &Fit\t0", this, &FigureView::zoom_to_fit)
        ->setEnabled(zoom_.factor > 1);
  }
  menu->popup(event->globalPos());
}

}  // namespace patchscope
