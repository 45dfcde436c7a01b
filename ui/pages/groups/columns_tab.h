#pragma once

#include <QCheckBox>
#include <QSlider>

#include "ui/pages/explore/explore_page.h"

namespace patchscope {

/// The groups as columns of their members, as many at a time as there is room for.
class ColumnsTab : public ExplorePage {
 public:
  explicit ColumnsTab(Workspace& workspace);

 private:
  void ask() override;
  void resizeEvent(QResizeEvent* event) override;
  int room() const;

  FigureView* view_ = make_view("groups", tr("Groups as columns of filters"));
  Follower* follower_ = make_follower(tr("Drawing"), Pace::quick);
  QCheckBox* equal_ = new QCheckBox(tr("Equal contrast"));
  QSlider* first_ = new QSlider(Qt::Horizontal);
  int seen_group_ = -1;
};

}  // namespace patchscope
