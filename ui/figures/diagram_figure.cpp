#include "ui/figures/diagram_figure.h"

#include <QPainter>
#include <QRegularExpression>
#include <algorithm>

#include "core/export/pictures.h"
#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/numbers.h"
#include "ui/figures/parts/pixels.h"
#include "ui/text.h"

namespace patchscope {
namespace {

using NodeKind = DiagramNode::Kind;

// In ems.
constexpr double kEquationSize = 1.9;
constexpr double kSymbolSize = 1.4;
constexpr double kArrowRoom = 2.6;
constexpr double kCaptionRoom = 3.4;
constexpr double kLargestPicture = 17;
constexpr double kNarrowestKeyColumn = 30;
constexpr double kKeyIndent = 2.6;

QFont scaled_font(const Style& style, double factor, bool bold = false) {
  QFont font = style.font(bold);
  font.setPixelSize(qRound(factor * style.font_size));
  return font;
}

/// A piece of the equation: a symbol of the diagram, or with node −1 the text between two.
struct Token {
  QString text;
  int node = -1;
};

/// The shortest symbol wins, so that Θc is read as Θ and c. Words such as "softplus" hold none.
std::vector<Token> split_equation(const QString& equation, const Diagram& nodes) {
  static const QRegularExpression kWord("[a-z]{3,}");
  std::vector<Token> tokens;
  for (int at = 0; at < equation.size();) {
    const auto word = kWord.match(equation, at, QRegularExpression::NormalMatch,
                                  QRegularExpression::AnchorAtOffsetMatchOption);
    Token token{word.hasMatch() ? word.captured() : equation.sliced(at, 1)};
    for (int node = 0; node < std::ssize(nodes) && !word.hasMatch(); ++node) {
      const QString symbol = to_qt(nodes[node].symbol);
      const bool shorter = token.node < 0 || symbol.size() < token.text.size();
      if (shorter && equation.sliced(at).startsWith(symbol)) token = {symbol, node};
    }
    at += static_cast<int>(token.text.size());
    tokens.push_back(token);
  }
  return tokens;
}

/// A few strong weights would leave the rest too pale to see.
float colour_limit(const Matrix& weights) {
  const auto [least, most] = std::ranges::minmax(weights.values());
  return std::max({limit_for_most_pixels(weights), -0.3F * least, 0.3F * most});
}

class DiagramFigure : public Figure {
 public:
  explicit DiagramFigure(ModelDiagram diagram)
      : diagram_(std::move(diagram)), tokens_(split_equation(diagram_.equation, diagram_.nodes)) {
    for (int index = 0; const DiagramNode& node : diagram_.nodes) {
      columns_.add(node.column);
      rows_.add(node.row);
      if (node.kind == NodeKind::patch) patch_peak_ = diagram_.tiles[index].peak(0);
      limits_.push_back(node.kind == NodeKind::weights ? colour_limit(node.values) : 0);
      ++index;
    }
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const Layout layout = lay_out(frame);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int index = 0; index < count(); ++index) {
      if (frame.highlights(item_of(index))) paint_glow(painter, layout, index, frame.style);
    }
    painter.setFont(layout.equation_font);
    painter.setPen(frame.style.text());
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      draw_line(painter, layout.tokens[i], Qt::AlignLeft, tokens_[i].text);
    }
    for (int index = 0; index < count(); ++index) {
      for (const int input : diagram_.nodes[index].inputs) {
        paint_arrow(painter, layout.pictures[input], layout.pictures[index], frame.style);
      }
      paint_picture(painter, index, layout.pictures[index], frame);
      paint_words(painter, index, layout, frame.style);
    }
  }

  double natural_height(const Frame& frame) const override {
    return lay_out(frame.within({0, 0, frame.rect.width(), kAnyHeight})).height;
  }

  std::optional<Hit> hit(const QPointF& point, const Frame& frame) const override {
    const Layout layout = lay_out(frame);
    for (int index = 0; index < count(); ++index) {
      const auto holds = [&](const QRectF& rect) { return rect.contains(point); };
      if (std::ranges::any_of(places_of(layout, index, frame.style), holds))
        return Hit{item_of(index)};
    }
    return std::nullopt;
  }

  std::vector<Item> items() const override {
    std::vector<Item> items(count());
    for (int index = 0; index < count(); ++index) items[index] = item_of(index);
    return items;
  }

  Table table() const override {
    Table table{.headings = {"Symbol", "Shape", "Meaning"}};
    for (int index = 0; const DiagramNode& node : diagram_.nodes) {
      table.rows.push_back({node.symbol, shape_text(index++).toStdString(), node.meaning});
    }
    return table;
  }

 private:
  struct Layout {
    QFont equation_font;
    std::vector<QRectF> tokens;
    std::vector<QRectF> pictures;
    std::vector<QRectF> key;
    double height = 0;
  };

  int count() const { return static_cast<int>(diagram_.nodes.size()); }
  static Item item_of(int index) { return {Item::Kind::symbol, 0, index}; }

  Layout lay_out(const Frame& frame) const {
    const Style& style = frame.style;
    const double em = style.font_size;
    const QRectF room = frame.rect.adjusted(0.5 * em, 0, -0.5 * em, 0);
    const double wanted = text_width(diagram_.equation, scaled_font(style, kEquationSize));
    Layout layout{.equation_font = scaled_font(
                      style, kEquationSize * std::min(1.0, 0.94 * room.width() / wanted)),
                  .key = lay_out_key(room, style)};
    const double equation = 2 * kEquationSize * em;
    const double key = std::ranges::max(layout.key, {}, &QRectF::bottom).bottom();

    const double across = columns_.most - columns_.least + 1;
    const double down = rows_.most - rows_.least + 1;
    const double side = std::floor(
        std::clamp(std::min((room.width() + kArrowRoom * em) / across - kArrowRoom * em,
                            (room.height() - equation - key - em) / down - (kCaptionRoom + 1) * em),
                   em, kLargestPicture * em));
    const QSizeF pitch(std::min(2 * side, across > 1 ? (room.width() - side) / (across - 1) : 0),
                       side + (kCaptionRoom + 1) * em);
    layout.height = equation + down * pitch.height() + em + key;
    const double top = placed({room.width(), layout.height}, room, frame).y();

    double left = room.center().x() - text_width(diagram_.equation, layout.equation_font) / 2;
    for (const Token& token : tokens_) {
      const double width = text_width(token.text, layout.equation_font);
      layout.tokens.emplace_back(left, top + 0.12 * equation, width, 0.7 * equation);
      left += width;
    }
    const QPointF first(room.center().x() - ((across - 1) * pitch.width() + side) / 2,
                        top + equation + em);
    for (const DiagramNode& node : diagram_.nodes) {
      const QPointF offset((node.column - columns_.least) * pitch.width(),
                           (node.row - rows_.least) * pitch.height());
      layout.pictures.emplace_back(snapped(first + offset, frame), QSizeF(side, side));
    }
    for (QRectF& entry : layout.key) entry.translate(0, top + layout.height - key);
    return layout;
  }

  /// Down each column in turn, from a top of 0.
  std::vector<QRectF> lay_out_key(const QRectF& room, const Style& style) const {
    const double em = style.font_size;
    const int columns = room.width() >= 2 * kNarrowestKeyColumn * em && count() > 3 ? 2 : 1;
    const int rows = (count() + columns - 1) / columns;
    const double width = std::min(room.width() / columns, 1.7 * kNarrowestKeyColumn * em);
    std::vector<QRectF> entries;
    for (int index = 0; index < count(); ++index) {
      const int column = index / rows;
      const double height = wrapped_height(to_qt(diagram_.nodes[index].meaning), style.font(),
                                           width - (kKeyIndent + 1) * em);
      entries.emplace_back(room.center().x() + (column - columns / 2.0) * width,
                           index % rows == 0 ? 0 : entries.back().bottom(), width - em,
                           height + 0.4 * em);
    }
    return entries;
  }

  /// Everywhere that a symbol appears.
  std::vector<QRectF> places_of(const Layout& layout, int index, const Style& style) const {
    const double margin = 0.45 * style.font_size;
    std::vector<QRectF> places{
        layout.pictures[index].adjusted(-margin, -margin, margin, kCaptionRoom * style.font_size),
        layout.key[index]};
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i].node == index) places.push_back(layout.tokens[i].adjusted(-1, 0, 1, 0));
    }
    return places;
  }

  void paint_glow(QPainter& painter, const Layout& layout, int index, const Style& style) const {
    QColor glow = style.highlight();
    glow.setAlphaF(0.3F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(glow);
    for (const QRectF& place : places_of(layout, index, style))
      painter.drawRoundedRect(place, 4, 4);
  }

  static void paint_arrow(QPainter& painter, const QRectF& from, const QRectF& to,
                          const Style& style) {
    const double gap = 0.55 * style.font_size;
    // Arrows from above and below end apart.
    const double rise = 0.3 * (to.center().y() - from.center().y());
    const QLineF shaft(from.right() + gap, from.center().y() + rise, to.left() - gap,
                       to.center().y() - rise);
    painter.setPen(QPen(style.muted(), 1.3, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(shaft);
    for (const double turn : {-150, 150}) {
      painter.drawLine(
          QLineF::fromPolar(0.55 * style.font_size, shaft.angle() + turn).translated(shaft.p2()));
    }
  }

  QString shape_text(int index) const {
    const DiagramNode& node = diagram_.nodes[index];
    const Tiles& tiles = diagram_.tiles[index];
    switch (node.kind) {
      case NodeKind::vector:
        return QObject::tr("%1 values").arg(node.values.cols());
      case NodeKind::weights:
        return QObject::tr("%1 × %2 weights").arg(node.values.rows()).arg(node.values.cols());
      case NodeKind::bank:
        return QObject::tr("%1 of %2, rescaled").arg(tiles.count()).arg(node.values.rows());
      default:
        return QObject::tr("%1 × %2 pixels").arg(tiles.width).arg(tiles.height);
    }
  }

  void paint_words(QPainter& painter, int index, const Layout& layout, const Style& style) const {
    const double em = style.font_size;
    const QString symbol = to_qt(diagram_.nodes[index].symbol);
    const QRectF& picture = layout.pictures[index];
    const QRectF under(picture.left() - em, picture.bottom() + 0.2 * em, picture.width() + 2 * em,
                       1.7 * em);
    const QRectF entry = layout.key[index].adjusted(0, 0.2 * em, 0, 0);
    painter.setPen(style.text());
    painter.setFont(scaled_font(style, kSymbolSize));
    draw_line(painter, under, Qt::AlignHCenter, symbol);
    painter.setFont(style.font(true));
    draw_wrapped(painter, {entry.topLeft(), QSizeF(kKeyIndent * em, em)}, Qt::AlignHCenter, symbol);
    painter.setFont(style.font());
    draw_wrapped(painter, entry.adjusted(kKeyIndent * em, 0, 0, 0), Qt::AlignLeft,
                 to_qt(diagram_.nodes[index].meaning));
    for (int other = 0; other < count(); ++other) {
      if (text_width(shape_text(other), style.font()) > under.width()) return;
    }
    painter.setPen(style.muted());
    draw_line(painter, under.translated(0, 1.4 * em), Qt::AlignHCenter, shape_text(index));
  }

  void paint_picture(QPainter& painter, int index, const QRectF& rect, const Frame& frame) const {
    const DiagramNode& node = diagram_.nodes[index];
    const Tiles& tiles = diagram_.tiles[index];
    if (node.kind == NodeKind::vector) {
      paint_bars(painter, node.values.values(), rect, frame.style);
    } else if (node.kind == NodeKind::weights) {
      draw_pixels(painter, rect, weights_image(index, frame.style), frame);
    } else {
      const auto columns = static_cast<int>(std::ceil(std::sqrt(tiles.count())));
      const double gap = snapped(0.15 * frame.style.font_size, frame);
      const double pitch = (rect.width() + gap) / columns;
      const QSizeF size =
          QSizeF(tiles.size()).scaled(pitch - gap, pitch - gap, Qt::KeepAspectRatio);
      for (int tile = 0; tile < tiles.count(); ++tile) {
        const QPointF corner =
            rect.topLeft() + pitch * QPointF(QPoint(tile % columns, tile / columns));
        // Noise is shown on the scale of the patch.
        draw_pixels(painter, {corner, size},
                    tile_image(tiles, tile, node.kind == NodeKind::bank ? 0 : patch_peak_), frame);
      }
      return;
    }
    painter.setPen(QPen(frame.style.muted(), 0.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(rect);
  }

  static void paint_bars(QPainter& painter, std::span<const float> values, const QRectF& rect,
                         const Style& style) {
    Extent extent{0, 1e-20};
    for (const float value : values) extent.add(value);
    const QRectF inner = rect.adjusted(3, 5, -3, -5);
    const auto level = [&](double value) {
      return inner.top() + inner.height() * (extent.most - value) / (extent.most - extent.least);
    };
    const double width = inner.width() / static_cast<double>(values.size());
    painter.fillRect(rect, style.background());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) continue;
      const QRectF bar(inner.left() + i * width, level(0), std::max(0.9 * width, 0.7),
                       level(values[i]) - level(0));
      painter.fillRect(bar.normalized(), style.series(values[i] > 0 ? 1 : 0));
    }
  }

  QImage weights_image(int index, const Style& style) const {
    const Matrix& values = diagram_.nodes[index].values;
    const ColourScale scale{.low = -limits_[index], .high = limits_[index]};
    // A large matrix is cut to its top left corner, where single weights still show.
    constexpr int kMostCells = 128;
    QImage image(std::min(values.cols(), kMostCells), std::min(values.rows(), kMostCells),
                 QImage::Format_RGB32);
    for (int row = 0; row < image.height(); ++row) {
      auto* line = reinterpret_cast<QRgb*>(image.scanLine(row));
      for (int column = 0; column < image.width(); ++column)
        line[column] = scale.colour(values(row, column), style).rgb();
    }
    return image;
  }

  ModelDiagram diagram_;
  std::vector<Token> tokens_;
  std::vector<float> limits_;  // Of the colours of weights.
  Extent columns_;
  Extent rows_;
  float patch_peak_ = 0;
};

}  // namespace

FigurePtr make_figure(ModelDiagram diagram) {
  return std::make_shared<DiagramFigure>(std::move(diagram));
}

}  // namespace patchscope
