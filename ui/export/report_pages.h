#pragma once

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

#include "ui/figures/figure.h"

namespace patchscope {

/// Sets blocks one under another on numbered A4 pages.
class ReportPages {
 public:
  explicit ReportPages(const QString& title);

  void add_heading(const QString& text);
  void add_paragraph(const QString& text);
  /// Goes on over as many pages as it needs, with its headings on each.
  void add_table(Table table);
  /// Stays on one page with its caption.
  void add_figure(const Figure& figure, const QString& caption);

  /// The PDF file.
  QByteArray finish();
  int count() const { return pages_; }

 private:
  double room() const { return frame_.rect.bottom() - top_; }
  /// Turns the page if it must, and then leaves a gap below.
  QRectF take(double height, double gap_in_ems);
  void add_text(const QString& text, const QFont& font, double gap_in_ems);
  void turn_page();
  void draw_footer();

  QBuffer buffer_;
  QPdfWriter writer_{&buffer_};
  QPainter painter_;
  Frame frame_;  // Its rectangle is the page within the margins.
  QString title_;
  double top_ = 0;
  int pages_ = 1;
};

}  // namespace patchscope
