#pragma once

#include <QSlider>

#include "ui/pages/explore/explore_page.h"
#include "ui/pages/explore/photograph_list.h"

namespace patchscope {

/// Where a photograph drives the selected group and the starred ones.
class PhotographTab : public ExplorePage {
 public:
  explicit PhotographTab(Workspace& workspace);

  /// For Workspace::request_page().
  static QString name() { return tr("In a Photograph"); }

 private:
  void restart() override;
  void ask() override;
  QSlider* make_slider(const QString& name, const QString& help, int low, int high, int value);
  void colour_photograph();

  PhotographList* photographs_ = new PhotographList;
  QSlider* opacity_;
  QSlider* threshold_;
  FigureView* view_ = make_view("group-activity", tr("The groups' activity over the photograph"));
  Follower* scanning_ = make_follower(tr("Scanning"));
  Job colouring_;

  Photograph photograph_;
  int photographs_read_ = 0;
  std::shared_ptr<const ActivityMaps> maps_;
  Follower::Question mapped_;    ///< What `maps_` answer.
  Follower::Question coloured_;  ///< What the figure shows of them.
};

}  // namespace patchscope
