#pragma once

#include <QScrollBar>

#include "ui/pages/explore/explore_page.h"

class QCheckBox;

namespace patchscope {

/// The groups as columns of their members, in a chosen order, as many at a time as there is room
/// for.
class ColumnsTab : public ExplorePage {
 public:
  explicit ColumnsTab(Workspace& workspace);

 private:
  void restart() override;
  void ask() override;
  void resizeEvent(QResizeEvent* event) override;
  void ask_for_order();
  /// All that may be scrolled through.
  std::vector<int> listed_groups() const;
  int room(int groups) const;

  FigureView* view_ = make_view("groups", tr("Groups as columns of filters"));
  Follower* drawing_ = make_follower(tr("Drawing"), Pace::quick);
  Follower* sorting_ = make_follower(tr("Sorting"));
  QComboBox* sort_;
  QCheckBox* starred_only_;
  QScrollBar* first_ = new QScrollBar(Qt::Horizontal);

  std::vector<int> order_;
  Follower::Question sorted_for_;
  bool ordered_ = false;  ///< Whether `order_` answers `sorted_for_`.
  int sort_clicks_ = 0;
  int seen_group_ = -1;
};

}  // namespace patchscope
