#pragma once

#include <QTreeWidget>
#include <map>

#include "core/experiment/pooling/standings.h"
#include "ui/pages/compare/roster.h"

namespace patchscope {

/// A row for each condition, with its colour, a tick to include it in the pictures, what sets it
/// apart and its likelihood. It unfolds into its seeds. Conditions that compare stand together.
class RunTable : public QTreeWidget {
  Q_OBJECT

 public:
  enum Column { kName, kDiffers, kSeeds, kIteration, kLikelihood, kGain, kNote };

  RunTable();

  /// `selected` is the condition to highlight.
  void show_roster(const Roster& roster, const std::vector<Standing>& standings,
                   LikelihoodUnit unit, int selected);
  /// A condition keeps its colour for as long as it is listed.
  int colour(const std::string& condition) const { return colours_.at(condition); }
  /// The names of the conditions whose tick the user has taken off.
  const QStringList& unticked() const { return unticked_; }
  void set_unticked(QStringList names) { unticked_ = std::move(names); }

  QSize sizeHint() const override;

 signals:
  void ticks_changed();
  /// By a click. `member` is its first for a condition's own row.
  void chosen(int condition, int member);
  /// By a double click on the row of a single run.
  void opened(int condition, int member);

 private:
  /// A heading has no condition, and a condition's own row has no member.
  struct Place {
    int condition = -1;
    int member = -1;
    int set = -1;

    bool operator==(const Place&) const = default;
  };

  void assign_colours(const Roster& roster);
  void rebuild(const std::vector<Place>& places);
  void fill_condition(QTreeWidgetItem& item, const Roster& roster,
                      const std::vector<Standing>& standings, int index, LikelihoodUnit unit);
  int row_height() const { return fontMetrics().height() * 4 / 3; }
  Place place_of(const QTreeWidgetItem* item) const;

  std::vector<Place> places_;
  std::vector<QTreeWidgetItem*> items_;  ///< One for each place.
  std::map<std::string, int> colours_;
  QStringList unticked_;
};

}  // namespace patchscope
