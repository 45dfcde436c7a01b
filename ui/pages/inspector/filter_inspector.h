#pragma once

#include <QGridLayout>
#include <QPushButton>

#include "ui/figures/views/filter_views.h"
#include "ui/pages/explore/explore_page.h"
#include "ui/widgets/labels.h"

namespace patchscope {

/// All about the selected filter.
class FilterInspector : public ExplorePage {
 public:
  explicit FilterInspector(Workspace& workspace);

 private:
  struct Link {
    QPushButton* button;
    int grouping = 0;
    int group = 0;
  };

  void restart() override;
  void ask() override;
  void show_filter(int filter);
  void show_groups(int filter);
  Link& link(int index);

  QLabel* heading_ = heading_label({}, 1.2);
  Follower* follower_ = make_follower(tr("Measuring"));
  FigureView* pictures_ = make_view("filter", tr("The filter and its Gabor fit"));
  FigureView* facts_ = make_view("gabor-fit", tr("The Gabor fit's parameters"));
  FigureView* spectrum_ = make_view("spectrum", tr("Spectrum"));
  FigureView* histogram_ = make_view("activations", tr("Histogram of activations"));
  FigureView* drivers_ = make_view("filter-patches", tr("The patches that drive it most"));
  QWidget* on_patches_ = new QWidget;
  QLabel* held_by_ = hint_label(tr("In these groups"));
  QGridLayout* link_grid_ = new QGridLayout;
  std::vector<Link> links_;

  std::optional<BankStudy> study_;
  int shown_ = -1;
};

}  // namespace patchscope
