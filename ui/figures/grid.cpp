#include "ui/figures/grid.h"

#include <QPainter>
#include <algorithm>
#include <numeric>

#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/pixels.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

// In ems.
constexpr double kNarrowestPanel = 25;
constexpr double kNarrowestHalfColumn = 14;
constexpr double kPanelGap = 1.2;

/// a, b, … z, aa, ab, …
QString panel_letter(int index) {
  const QChar last('a' + index % 26);
  return index < 26 ? QString(last) : panel_letter(index / 26 - 1) + last;
}

double letter_width(const Style& style) { return 2.1 * style.font_size; }

/// A panel's title: after its letter, or centred if it has none.
class PanelHeading : public Figure {
 public:
  PanelHeading(QString letter, QString title)
      : letter_(std::move(letter)), title_(std::move(title)) {}

  void paint(QPainter& painter, const Frame& frame) const override {
    QRectF rect = frame.rect;
    painter.setPen(frame.style.text());
    if (!letter_.isEmpty()) {
      painter.setFont(frame.style.font(true));
      draw_wrapped(painter, rect, Qt::AlignLeft, "(" + letter_ + ")");
      rect.setLeft(rect.left() + letter_width(frame.style));
    }
    painter.setFont(frame.style.font());
    draw_wrapped(painter, rect, letter_.isEmpty() ? Qt::AlignHCenter : Qt::AlignLeft,
                 frame.words(title_));
  }

  double natural_height(const Frame& frame) const override {
    const Style& style = frame.style;
    const double width = frame.rect.width() - (letter_.isEmpty() ? 0 : letter_width(style));
    return std::max(letter_.isEmpty() ? 0 : style.line_height(),
                    wrapped_height(frame.words(title_), style.font(), width));
  }

  Table table() const override { return {}; }

 private:
  QString letter_;
  QString title_;
};

class GridFigure : public Figure {
 public:
  explicit GridFigure(Grid grid) : grid_(std::move(grid)) {
    for (int i = 0; i < count(); ++i) {
      headings_.push_back(std::make_shared<PanelHeading>(
          grid_.lettered ? panel_letter(i) : QString(), grid_.panels[i].title));
    }
  }

  FigurePtr without_letters() const {
    Grid plain = grid_;
    plain.lettered = false;
    return std::make_shared<GridFigure>(std::move(plain));
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const std::vector<Place> places = lay_out(frame);
    for (int i = 0; i < count() && frame.advance(1.0 * i / count()); ++i) {
      painter.save();
      headings_[i]->paint(painter, frame.within(places[i].title));
      Frame panel = frame.within(places[i].body);
      panel.progress = frame.progress.part(1.0 * i / count(), (i + 1.0) / count());
      grid_.panels[i].figure->paint(painter, panel);
      painter.restore();
    }
  }

  double natural_height(const Frame& frame) const override {
    return natural_places(frame).back().body.bottom() - frame.rect.top();
  }

  std::vector<FigurePart> parts(const Frame& frame) const override {
    std::vector<FigurePart> parts;
    for (int i = 0; const Place& place : lay_out(frame)) {
      parts.push_back({headings_[i], place.title});
      parts.push_back({grid_.panels[i++].figure, place.body});
    }
    return parts;
  }

  Wording wording() const override {
    Wording all;
    for (const Panel& panel : grid_.panels) {
      const Wording inner = panel.figure->wording();
      if (!panel.title.isEmpty()) all.titles << panel.title;
      all.titles << inner.titles;
      all.notes << inner.notes;
    }
    all.titles.removeDuplicates();
    all.notes.removeDuplicates();
    return all;
  }

  std::vector<Item> items() const override {
    std::vector<Item> items;
    for (const Panel& panel : grid_.panels) {
      for (const Item& item : panel.figure->items()) {
        if (std::ranges::find(items, item) == items.end()) items.push_back(item);
      }
    }
    return items;
  }

  /// The panels' tables one under another, with columns of the same heading shared.
  Table table() const override {
    Table all{.headings = {"Panel"}};
    for (int i = 0; i < count(); ++i) {
      const Table part = grid_.panels[i].figure->table();
      std::vector<std::size_t> columns;
      for (const std::string& heading : part.headings) {
        const auto found = std::ranges::find(all.headings, heading);
        columns.push_back(found - all.headings.begin());
        if (found == all.headings.end()) all.headings.push_back(heading);
      }
      const QString& title = grid_.panels[i].title;
      const std::string name = (title.isEmpty() ? panel_letter(i) : title).toStdString();
      for (const std::vector<Cell>& cells : part.rows) {
        std::vector<Cell>& row = all.rows.emplace_back(all.headings.size());
        for (std::size_t c = 0; c < cells.size(); ++c) row[columns[c]] = cells[c];
        // A grid within this one has named its own panel.
        const auto* inner = std::get_if<std::string>(&row.front());
        row.front() = inner && !inner->empty() ? name + " / " + *inner : name;
      }
    }
    for (std::vector<Cell>& row : all.rows) row.resize(all.headings.size());
    return all;
  }

 private:
  struct Place {
    QRectF title;
    QRectF body;
  };

  int count() const { return static_cast<int>(grid_.panels.size()); }

  int columns(const Frame& frame) const {
    if (grid_.columns > 0) return std::min(grid_.columns, count());
    // A long stack would not fit on a page.
    const double ems = frame.rect.width() / frame.style.font_size;
    const bool in_pairs = frame.for_export && count() > 3 && ems >= 2 * kNarrowestHalfColumn;
    return std::clamp(static_cast<int>(ems / kNarrowestPanel), in_pairs ? 2 : 1, count());
  }

  std::vector<Place> natural_places(const Frame& frame) const {
    const Style& style = frame.style;
    const int across = columns(frame);
    const double gap = kPanelGap * style.font_size;
    std::vector<double> shares = grid_.widths;
    shares.resize(across, 1);
    const double unit = std::max(1.0, frame.rect.width() - (across - 1) * gap) /
                        std::accumulate(shares.begin(), shares.end(), 0.0);

    std::vector<Place> places;
    double top = frame.rect.top();
    for (int first = 0; first < count(); first += across) {
      const int in_row = std::min(across, count() - first);
      double title = 0;
      double body = 0;
      for (int c = 0; c < in_row; ++c) {
        const Frame tall = frame.within({0, 0, unit * shares[c], kAnyHeight});
        title = std::max(title, headings_[first + c]->natural_height(tall));
        body = std::max(body, grid_.panels[first + c].figure->natural_height(tall));
      }
      if (title > 0) title += 0.3 * style.font_size;
      double left = frame.rect.left();
      for (int c = 0; c < in_row; ++c) {
        const double width = unit * shares[c];
        places.push_back({{left, top, width, title}, {left, top + title, width, body}});
        left += width + gap;
      }
      top += title + body + gap;
    }
    return places;
  }

  /// The natural places, with the panels stretched or squeezed to the frame's height.
  std::vector<Place> lay_out(const Frame& frame) const {
    std::vector<Place> places = natural_places(frame);
    const int across = columns(frame);
    double bodies = 0;
    for (int first = 0; first < count(); first += across) bodies += places[first].body.height();
    const double spare = frame.rect.bottom() - places.back().body.bottom();
    const double growth = std::max(spare / std::max(bodies, 1.0), -0.99);
    double shift = 0;
    for (int i = 0; i < count(); ++i) {
      const double extra = growth * places[i].body.height();
      places[i].title.translate(0, shift);
      places[i].body.adjust(0, shift, 0, shift + extra);
      if ((i + 1) % across == 0) shift += extra;
    }
    return places;
  }

  Grid grid_;
  std::vector<FigurePtr> headings_;
};

}  // namespace

FigurePtr make_figure(Grid grid) {
  if (grid.panels.empty()) return message_figure("Nothing to show.");
  for (Panel& panel : grid.panels) {
    if (!panel.figure) panel.figure = message_figure({});
    const auto* inner = dynamic_cast<const GridFigure*>(panel.figure.get());
    if (inner && grid.lettered) panel.figure = inner->without_letters();
  }
  return std::make_shared<GridFigure>(std::move(grid));
}

}  // namespace patchscope
