#include "ui/figures/amended.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "ui/figures/grid.h"

namespace patchscope {
namespace {

class AmendedFigure : public Figure {
 public:
  AmendedFigure(FigurePtr figure, std::optional<Table> table, std::map<QString, QString> rewording)
      : figure_(std::move(figure)), table_(std::move(table)), rewording_(std::move(rewording)) {}

  void paint(QPainter& painter, const Frame& frame) const override {
    figure_->paint(painter, amended(frame));
  }
  double natural_height(const Frame& frame) const override {
    return figure_->natural_height(amended(frame));
  }
  std::vector<FigurePart> parts(const Frame& frame) const override {
    return {{figure_, frame.rect}};
  }
  std::vector<Item> items() const override { return figure_->items(); }
  Table table() const override { return table_ ? *table_ : figure_->table(); }
  Wording wording() const override { return figure_->wording(); }

 private:
  Frame amended(Frame frame) const {
    frame.rewording.insert(rewording_.begin(), rewording_.end());
    return frame;
  }

  FigurePtr figure_;
  std::optional<Table> table_;
  std::map<QString, QString> rewording_;
};

}  // namespace

FigurePtr with_table(FigurePtr figure, Table table) {
  return std::make_shared<AmendedFigure>(std::move(figure), std::move(table),
                                         std::map<QString, QString>());
}

FigurePtr reworded(const FigurePtr& figure, const Rewording& rewording) {
  const Wording original = figure->wording();
  std::map<QString, QString> replacements;
  const auto replace = [&](const QStringList& old, const QStringList& own, const char* noun) {
    if (own.size() > old.size()) {
      throw InputError(fmt::format("Too many {} were given: {}, and this figure has {}.", noun,
                                   own.size(), old.size()));
    }
    for (int i = 0; i < own.size(); ++i) replacements[old[i]] = own[i];
  };
  replace(original.titles, rewording.wording.titles, "panel titles");
  replace(original.notes, rewording.wording.notes, "notes");
  FigurePtr amended =
      std::make_shared<AmendedFigure>(figure, std::nullopt, std::move(replacements));
  if (rewording.title.isEmpty()) return amended;
  return with_table(make_figure(Grid{.panels = {{amended, rewording.title}}}), figure->table());
}

}  // namespace patchscope
