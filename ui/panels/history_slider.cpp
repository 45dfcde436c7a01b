#include "ui/panels/history_slider.h"

#include <QHelpEvent>
#include <QPainter>
#include <QStyleOptionSlider>
#include <QToolTip>
#include <algorithm>

#include "ui/figures/style.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr double kMarkHalfWidth = 4;
constexpr int kLeastLabelGap = 18;
constexpr int kMostChangesInTooltip = 8;

}  // namespace

HistorySlider::HistorySlider() : QSlider(Qt::Horizontal) {}

void HistorySlider::set_timeline(std::vector<std::int64_t> iterations,
                                 const std::vector<Change>& changes) {
  if (iterations == iterations_ && changes.size() == changes_.size()) return;
  iterations_ = std::move(iterations);
  changes_ = changes;
  setMaximum(std::max<int>(std::ssize(iterations_) - 1, 0));
  update();
}

double HistorySlider::x_of(std::int64_t iteration) const {
  QStyleOptionSlider option;
  initStyleOption(&option);
  const int handle =
      style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this).width();
  const auto next = std::ranges::lower_bound(iterations_, iteration);
  double position = std::min<double>(next - iterations_.begin(), maximum());
  if (next != iterations_.begin() && next != iterations_.end()) {
    position -= static_cast<double>(*next - iteration) / (*next - *std::prev(next));
  }
  return handle / 2.0 + (width() - handle) * position / std::max(maximum(), 1);
}

QString HistorySlider::changes_at(int x) const {
  QStringList lines;
  for (const Change& change : changes_) {
    if (std::abs(x_of(change.iteration) - x) > 2 * kMarkHalfWidth) continue;
    lines << tr("Iteration %L1: %2 from %3 to %4")
                 .arg(change.iteration)
                 .arg(to_qt(change.key), to_qt(to_text(change.from)), to_qt(to_text(change.to)));
  }
  return lines.mid(std::max<qsizetype>(lines.size() - kMostChangesInTooltip, 0)).join('\n');
}

QFont HistorySlider::label_font() const {
  QFont small = font();
  small.setPixelSize(10);
  return small;
}

// The groove stays in the middle, between the marks above and the labels below.
QSize HistorySlider::sizeHint() const {
  return {QSlider::sizeHint().width(), 2 * QFontMetrics(label_font()).height() + 12};
}

bool HistorySlider::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QSlider::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const QString changes = changes_at(help->x());
  QToolTip::showText(help->globalPos(), changes.isEmpty() ? toolTip() : tooltip(changes), this);
  return true;
}

void HistorySlider::paintEvent(QPaintEvent* event) {
  QSlider::paintEvent(event);
  if (iterations_.size() < 2) return;
  QPainter painter(this);
  paint_ticks(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(Style{.dark = palette().window().color().lightness() < 128}.highlight());
  const double tip = height() / 2.0 - 5;
  const double top = tip - 2 * kMarkHalfWidth;
  for (const Change& change : changes_) {
    const double x = x_of(change.iteration);
    painter.drawPolygon(
        QPolygonF({QPointF(x, tip), {x - kMarkHalfWidth, top}, {x + kMarkHalfWidth, top}}));
  }
}

void HistorySlider::paint_ticks(QPainter& painter) const {
  painter.setFont(label_font());
  painter.setPen(palette().placeholderText().color());
  const int top = height() / 2 + 4;
  double free_from = 0;
  for (std::int64_t decade = 1; decade <= iterations_.back(); decade *= 10) {
    for (const std::int64_t iteration : {decade, 2 * decade, 5 * decade}) {
      if (iteration < iterations_.front() || iteration > iterations_.back()) continue;
      const QString label = QStringLiteral("%L1").arg(iteration);
      const int x = qRound(x_of(iteration));
      const int half = painter.fontMetrics().horizontalAdvance(label) / 2;
      if (x - half < free_from || x + half > width()) continue;
      painter.drawLine(x, top, x, top + 2);
      painter.drawText(x - half, height() - 2, label);
      free_from = x + half + kLeastLabelGap;
    }
  }
}

}  // namespace patchscope
