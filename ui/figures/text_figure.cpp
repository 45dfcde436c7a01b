#include "ui/figures/text_figure.h"

#include <QPainter>
#include <algorithm>
#include <numeric>

#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/numbers.h"
#include "ui/text.h"

namespace patchscope {
namespace {

class MessageFigure : public Figure {
 public:
  explicit MessageFigure(QString message) : message_(std::move(message)) {}

  void paint(QPainter& painter, const Frame& frame) const override {
    const double height = wrapped_height(message_, frame.style.font(), frame.rect.width());
    painter.setFont(frame.style.font());
    painter.setPen(frame.style.muted());
    draw_wrapped(painter, frame.rect.translated(0, (frame.rect.height() - height) / 2),
                 Qt::AlignHCenter, message_);
  }

  double natural_height(const Frame& frame) const override {
    return wrapped_height(message_, frame.style.font(), frame.rect.width()) +
           2 * frame.style.line_height();
  }

  Table table() const override { return {}; }

 private:
  QString message_;
};

class TableFigure : public Figure {
 public:
  explicit TableFigure(Table table) : table_(std::move(table)) {
    QStringList& headings = lines_.emplace_back();
    for (const std::string& heading : table_.headings) headings << to_qt(heading);
    for (const std::vector<Cell>& row : table_.rows) {
      QStringList& line = lines_.emplace_back();
      for (const Cell& cell : row) {
        const double* number = std::get_if<double>(&cell);
        if (!number) line << to_qt(std::get<std::string>(cell));
        if (number) line << (std::isfinite(*number) ? number_text(*number) : QString());
      }
    }
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const Style& style = frame.style;
    const std::vector<double> widths = column_widths(frame);
    const auto rule = [&](double y, double width) {
      painter.setPen(QPen(style.muted(), width, Qt::SolidLine, Qt::FlatCap));
      painter.drawLine(QLineF(frame.rect.left(), y, frame.rect.right(), y));
    };
    double top = frame.rect.top() + 1;
    rule(top, 1);
    for (int row = 0; row < std::ssize(lines_); ++row) {
      const double height = row_height(row, widths, style);
      if (top + height > frame.rect.bottom() + 1) break;
      painter.setFont(style.font(row == 0));
      painter.setPen(style.text());
      double left = frame.rect.left();
      for (int c = 0; c < std::ssize(widths); ++c) {
        const QRectF cell(left, top + kPadding * style.font_size, widths[c], height);
        draw_wrapped(painter, cell, is_numeric_column(table_, c) ? Qt::AlignRight : Qt::AlignLeft,
                     lines_[row].value(c));
        left += widths[c] + style.font_size;
      }
      top += height;
      if (row == 0) rule(top, 0.5);
    }
    rule(top, 1);
  }

  double natural_height(const Frame& frame) const override {
    const std::vector<double> widths = column_widths(frame);
    double height = 2;
    for (int row = 0; row < std::ssize(lines_); ++row)
      height += row_height(row, widths, frame.style);
    return height;
  }

  Table table() const override { return table_; }

 private:
  static constexpr double kPadding = 0.2;  // In ems, above and below each row.

  /// Every column gets its longest word if that can be, and the rest as its text asks.
  std::vector<double> column_widths(const Frame& frame) const {
    const std::size_t count = table_.headings.size();
    std::vector<double> least(count, 1);
    std::vector<double> full(count, 1);
    const double room =
        frame.rect.width() - (static_cast<double>(count) - 1) * frame.style.font_size;
    for (int row = 0; row < std::ssize(lines_); ++row) {
      const QFont font = frame.style.font(row == 0);
      for (int c = 0; c < std::ssize(full); ++c) {
        const QString text = lines_[row].value(c);
        full[c] = std::max(full[c], text_width(text, font) + 1);
        for (const QString& word : text.split(' ')) {
          least[c] = std::max(least[c], std::min(text_width(word, font) + 1, room / 3));
        }
      }
    }
    const double all_least = std::accumulate(least.begin(), least.end(), 0.0);
    const double all_full = std::accumulate(full.begin(), full.end(), 0.0);
    std::vector<double> widths(count);
    for (std::size_t c = 0; c < count; ++c) {
      if (room >= all_full) {
        widths[c] = full[c] * room / all_full;
      } else if (room <= all_least) {
        widths[c] = least[c] * room / all_least;
      } else {
        widths[c] = std::lerp(least[c], full[c], (room - all_least) / (all_full - all_least));
      }
    }
    return widths;
  }

  double row_height(int row, const std::vector<double>& widths, const Style& style) const {
    double height = style.line_height();
    for (int c = 0; c < std::ssize(widths); ++c) {
      height =
          std::max(height, wrapped_height(lines_[row].value(c), style.font(row == 0), widths[c]));
    }
    return height + 2 * kPadding * style.font_size;
  }

  Table table_;
  std::vector<QStringList> lines_;  // The headings, then the rows.
};

}  // namespace

FigurePtr make_figure(Table table) { return std::make_shared<TableFigure>(std::move(table)); }

FigurePtr message_figure(const QString& message) {
  return std::make_shared<MessageFigure>(message);
}

}  // namespace patchscope
