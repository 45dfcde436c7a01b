#include "ui/export/report_pages.h"

#include "ui/export/render.h"
#include "ui/figures/parts/lettering.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

constexpr QSizeF kPageMm(210, 297);
constexpr double kPageMarginMm = 20;
constexpr int kLinesAfterHeading = 8;  // A heading does not stand alone at the foot of a page.
constexpr int kMostRowsOnAPage = 60;

QFont enlarged(QFont font, double factor) {
  font.setPixelSize(qRound(font.pixelSize() * factor));
  return font;
}

}  // namespace

ReportPages::ReportPages(const QString& title) : title_(title) {
  const PrintFormat format{.font_pt = 8.5};
  const double margin = kPageMarginMm / format.mm_per_unit();
  frame_ = format.frame(true);
  frame_.rect =
      QRectF({}, kPageMm / format.mm_per_unit()).adjusted(margin, margin, -margin, -margin);
  top_ = frame_.rect.top();
  buffer_.open(QIODevice::WriteOnly);
  writer_.setTitle(printable(title));
  begin_pdf(painter_, writer_, kPageMm, format);
  add_text(title, enlarged(frame_.style.font(true), 1.8), 0.6);
}

void ReportPages::add_heading(const QString& text) {
  top_ += frame_.style.font_size;
  if (room() < kLinesAfterHeading * frame_.style.line_height()) turn_page();
  add_text(text, enlarged(frame_.style.font(true), 1.25), 0.5);
}

void ReportPages::add_paragraph(const QString& text) { add_text(text, frame_.style.font(), 0.6); }

void ReportPages::add_table(Table table) {
  auto next = table.rows.begin();
  while (next != table.rows.end()) {
    auto rows = std::min<std::ptrdiff_t>(kMostRowsOnAPage, table.rows.end() - next);
    const auto part = [&] { return make_figure(Table{table.headings, {next, next + rows}}); };
    while (rows > 1 && part()->natural_height(frame_) > room()) --rows;
    part()->paint(painter_, frame_.within(take(part()->natural_height(frame_), 0.8)));
    next += rows;
    if (next != table.rows.end()) turn_page();
  }
}

void ReportPages::add_figure(const Figure& figure, const QString& caption) {
  const double em = frame_.style.font_size;
  const double text = wrapped_height(caption, frame_.style.font(), frame_.rect.width());
  const double height =
      std::min(figure.natural_height(frame_) + 1, frame_.rect.height() - text - em);
  top_ += em;
  if (room() < height + text + em) turn_page();
  figure.paint(painter_, frame_.within(take(height, 0.6)));
  add_paragraph(caption);
}

QByteArray ReportPages::finish() {
  draw_footer();
  painter_.end();
  return buffer_.data();
}

QRectF ReportPages::take(double height, double gap_in_ems) {
  if (height > room() && top_ > frame_.rect.top()) turn_page();
  const QRectF rect(frame_.rect.left(), top_, frame_.rect.width(), height);
  top_ += height + gap_in_ems * frame_.style.font_size;
  return rect;
}

void ReportPages::add_text(const QString& text, const QFont& font, double gap_in_ems) {
  const QRectF rect = take(wrapped_height(text, font, frame_.rect.width()), gap_in_ems);
  painter_.setFont(font);
  painter_.setPen(frame_.style.text());
  draw_wrapped(painter_, rect, Qt::AlignLeft, text);
}

void ReportPages::turn_page() {
  draw_footer();
  writer_.newPage();
  ++pages_;
  top_ = frame_.rect.top();
}

void ReportPages::draw_footer() {
  const double line = frame_.style.line_height();
  const QRectF footer(frame_.rect.left(), frame_.rect.bottom() + line, frame_.rect.width(), line);
  painter_.setFont(frame_.style.font());
  painter_.setPen(frame_.style.muted());
  draw_line(painter_, footer.adjusted(0, 0, -4 * line, 0), Qt::AlignLeft, title_);
  draw_line(painter_, footer, Qt::AlignRight, QString::number(pages_));
}

}  // namespace patchscope
