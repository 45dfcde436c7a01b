#pragma once

#include <array>

#include "ui/figures/views/filter_views.h"
#include "ui/pages/explore/explore_page.h"
#include "ui/widgets/card.h"

namespace patchscope {

/// One bank as a mosaic, beside what Gabor fits say about it.
class FiltersPage : public ExplorePage {
 public:
  explicit FiltersPage(Workspace& workspace);

  bool follows_contrast() const override { return true; }

 private:
  bool suits(const Run& run) const override;
  QLayout* make_controls();
  QWidget* make_fits_card();

  void restart() override;
  void outline_changed() override;
  void ask() override;

  void choose_bank(int bank);
  void ask_for_order();
  void ask_for_fits();

  QComboBox* bank_;
  QComboBox* role_;
  QComboBox* sort_;

  FigureView* mosaic_ = make_view("filters", tr("All the filters"));
  Card* mosaic_card_ = new Card({}, mosaic_);
  Follower* drawing_ = make_follower(tr("Drawing"), Pace::quick);
  Follower* sorting_ = make_follower(tr("Sorting"));

  Card* fits_card_ = nullptr;
  std::array<FigureView*, 4> plots_{};
  Follower* fitting_ = make_follower(tr("Fitting"));

  std::vector<int> order_;
  int orders_ = 0;  ///< Counts the changes of `order_`.
  int sort_clicks_ = 0;
  Follower::Question sorted_for_;
  bool ordered_ = false;  ///< Whether `order_` answers `sorted_for_`.
  Item seen_;             ///< The selected filter when the page last looked.
};

}  // namespace patchscope
