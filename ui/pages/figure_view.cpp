#include "ui/pages/figure_view.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QtMath>
#include <algorithm>
#include <utility>

#include "ui/export/export_menu.h"
#include "ui/export/figure_dialog.h"
#include "ui/figures/pane_gestures.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

constexpr int kViewMargin = 2;  // Room for a highlight.
constexpr double kWheelNotch = 120;
constexpr double kZoomPerNotch = 1.25;
constexpr double kZoomPerKey = 2;
constexpr QPoint kReadoutOffset(14, 18);

}  // namespace

FigureView::FigureView(QWidget* parent) : QWidget(parent) {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

FigureView::~FigureView() { delete readout_; }

void FigureView::set_figure(FigurePtr figure) {
  const bool natural = sizePolicy().hasHeightForWidth();
  const int before = natural ? heightForWidth(width()) : 0;
  figure_ = std::move(figure);
  if (natural && heightForWidth(width()) != before) updateGeometry();
  if (!figure_) panes_ = {};
  panes_.forget_figure();
  if (under_pointer_) read_out(hit(pointer_));
  update();
}

void FigureView::set_placeholder(const QString& text) {
  if (std::exchange(placeholder_, text) == text || figure_) return;
  panes_.forget_figure();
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
          .highlighted = highlighted_};
}

FigurePtr FigureView::shown() const { return figure_ ? figure_ : message_figure(placeholder_); }

PaneSet& FigureView::panes() const {
  if (const Frame now = frame(); !panes_.is_arranged_for(now)) panes_.arrange(shown(), now);
  return panes_;
}

std::optional<Hit> FigureView::hit(const QPointF& point) const { return panes().hit(point); }

QSize FigureView::sizeHint() const { return {320, 200}; }
QSize FigureView::minimumSizeHint() const { return {80, 40}; }

int FigureView::heightForWidth(int width) const {
  if (!sizePolicy().hasHeightForWidth()) return -1;
  const Frame wide = frame().within(QRectF(0, 0, std::max(width - 2 * kViewMargin, 1), 1));
  return qCeil(shown()->natural_height(wide)) + 2 * kViewMargin;
}

bool FigureView::zoomed() const { return std::ranges::any_of(panes_.zoomable(), &Pane::zoomed); }

void FigureView::zoom_to_fit() {
  if (!zoomed()) return;
  for (Pane* pane : panes_.zoomable()) pane->zoom_to_fit();
  redraw();
}

void FigureView::open_export_dialog() {
  if (figure_) (new FigureDialog(*this, figure_, export_name_))->open();
}

void FigureView::copy_to_clipboard() {
  if (figure_) copy_figure(*this, figure_, remembered_format());
}

void FigureView::zoom_all(double factor) {
  for (Pane* pane : panes().zoomable()) zoom_about(*pane, pane->zoom_area().center(), factor);
  redraw();
}

void FigureView::redraw() {
  panes_.forget_picture();
  read_out(std::nullopt);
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

void FigureView::read_out(std::optional<Hit> hit) {
  const Hit before = std::exchange(under_pointer_, std::move(hit)).value_or(Hit{});
  const Hit now = under_pointer_.value_or(Hit{});
  if (now.outline != before.outline) update();
  if (now.item != before.item) emit hovered(now.item);
  if (now.text.isEmpty()) {
    if (readout_) readout_->hide();
    return;
  }
  // It belongs to the window, so that it may reach past a small view.
  if (!readout_) {
    readout_ = new QLabel(window());
    readout_->setObjectName("readout");
    readout_->setTextFormat(Qt::PlainText);
    readout_->setAttribute(Qt::WA_TransparentForMouseEvents);
  }
  readout_->setText(now.text);
  readout_->adjustSize();
  const QPoint at = mapTo(window(), pointer_.toPoint());
  QRect box(at + kReadoutOffset, readout_->size());
  if (box.right() >= window()->width()) box.moveRight(at.x() - kReadoutOffset.x());
  if (box.bottom() >= window()->height()) box.moveBottom(at.y() - kReadoutOffset.x());
  readout_->move(box.topLeft());
  readout_->raise();
  readout_->show();
}

void FigureView::leaveEvent(QEvent* /*event*/) { read_out(std::nullopt); }
void FigureView::hideEvent(QHideEvent* /*event*/) { read_out(std::nullopt); }

void FigureView::paintEvent(QPaintEvent* /*event*/) {
  const QPixmap& picture = panes().picture(size(), devicePixelRatioF());
  QPainter painter(this);
  painter.drawPixmap(0, 0, picture);
  paint_overlay(painter);
}

void FigureView::paint_overlay(QPainter& painter) const {
  QColor accent = palette().highlight().color();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(accent, 1.5));
  if (under_pointer_ && !under_pointer_->outline.isEmpty()) {
    const QRectF& outline = under_pointer_->outline;
    const double corner = outline.width() < 10 ? outline.width() / 2 : 1;
    painter.drawRoundedRect(outline, corner, corner);
  }
  if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
    painter.setPen(QPen(accent, 1, Qt::DotLine));
    painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
  }
  if (const Pane* pane = drag_ == Drag::box ? panes().zoomable_at(pressed_at_) : nullptr) {
    painter.setPen(QPen(accent, 1));
    accent.setAlphaF(0.15F);
    painter.setBrush(accent);
    painter.drawRect(dragged_box(*pane, pressed_at_, pointer_));
  }
  for (const Pane* pane : panes_.zoomable()) {
    if (!pane->zoomed()) continue;
    const QString hint = tr("Double-click to fit");
    QRectF chip(QPointF(), fontMetrics().size(0, hint) + QSize(12, 4));
    chip.moveBottomLeft(pane->zoom_area().bottomLeft() + QPointF(4, -4));
    painter.setPen(palette().mid().color());
    painter.setBrush(palette().base());
    painter.drawRoundedRect(chip, 4, 4);
    painter.setPen(palette().placeholderText().color());
    painter.drawText(chip, Qt::AlignCenter, hint);
  }
}

void FigureView::mousePressEvent(QMouseEvent* event) {
  pointer_ = pressed_at_ = event->position();
  click_pending_ = event->button() == Qt::LeftButton;
  drag_ = Drag::none;
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF last = std::exchange(pointer_, event->position());
  if (!(event->buttons() & Qt::LeftButton)) {
    read_out(hit(pointer_));
    const Pane* pane = panes().zoomable_at(pointer_);
    setCursor(pane && pane->zoomed()                   ? Qt::OpenHandCursor
              : under_pointer_ && under_pointer_->item ? Qt::PointingHandCursor
                                                       : Qt::ArrowCursor);
    return;
  }
  Pane* pane = panes().zoomable_at(pressed_at_);
  if (!pane) return;
  const QPointF moved = drag_ == Drag::none ? pointer_ - pressed_at_ : pointer_ - last;
  if (drag_ == Drag::none) {
    if (moved.manhattanLength() < QApplication::startDragDistance()) return;
    // While everything is in sight there is nothing to pan to.
    drag_ = pane->zoomed() && !(event->modifiers() & Qt::ShiftModifier) ? Drag::pan : Drag::box;
    click_pending_ = false;
    setCursor(drag_ == Drag::pan ? Qt::ClosedHandCursor : Qt::CrossCursor);
    read_out(std::nullopt);
  }
  if (drag_ == Drag::box) return update();
  pan(*pane, pressed_at_, moved);
  redraw();
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
  pointer_ = event->position();
  Pane* pane = panes().zoomable_at(pressed_at_);
  if (std::exchange(drag_, Drag::none) == Drag::box && pane) {
    zoom_to_box(*pane, dragged_box(*pane, pressed_at_, pointer_));
    redraw();
  }
  unsetCursor();
  if (!std::exchange(click_pending_, false)) return;
  if (pane && pane->click(pointer_)) return redraw();
  if (const std::optional<Hit> under = hit(pointer_)) emit picked(*under);
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  Pane* pane = panes().zoomable_at(event->position());
  if (pane && pane->click(event->position())) return redraw();
  if (pane && pane->zoomed()) {
    pane->zoom_to_fit();
    return redraw();
  }
  if (const std::optional<Hit> under = hit(event->position())) emit activated(*under);
}

// A column of pictures could not be scrolled if each of them took the wheel.
bool FigureView::yields_wheel(const QWheelEvent& event) const {
  if (zoomed() || event.modifiers() & Qt::ControlModifier) return false;
  for (const QWidget* outer = parentWidget(); outer; outer = outer->parentWidget()) {
    const auto* column = qobject_cast<const QScrollArea*>(outer);
    if (column && column->verticalScrollBar()->isVisible()) return true;
  }
  return false;
}

void FigureView::wheelEvent(QWheelEvent* event) {
  Pane* pane = panes().zoomable_at(event->position());
  if (!pane || yields_wheel(*event)) return event->ignore();
  zoom_about(*pane, event->position(),
             std::pow(kZoomPerNotch, event->angleDelta().y() / kWheelNotch));
  redraw();
}

void FigureView::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copy_to_clipboard();
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoom_all(kZoomPerKey);
    case Qt::Key_Minus:
      return zoom_all(1 / kZoomPerKey);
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
  if (panes().zoomable_at(event->pos())) {
    menu->addSeparator();
    menu->addAction("Zoom &In\t+", this, [this] { zoom_all(kZoomPerKey); });
    menu->addAction("Zoom &Out\t−", this, [this] { zoom_all(1 / kZoomPerKey); });
    menu->addAction("Zoom to &Fit\t0", this, &FigureView::zoom_to_fit)->setEnabled(zoomed());
  }
  read_out(std::nullopt);
  menu->popup(event->globalPos());
}

}  // namespace patchscope
