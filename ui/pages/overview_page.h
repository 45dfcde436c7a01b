#pragma once

#include <QComboBox>

#include "ui/pages/figure_view.h"
#include "ui/pages/growing_sample.h"
#include "ui/pages/page.h"
#include "ui/widgets/card.h"
#include "ui/widgets/follower.h"
#include "ui/widgets/segments.h"

namespace patchscope {

/// The model as it learns: its filters, its groups, its samples beside the data, and its curves.
class OverviewPage : public Page {
 public:
  explicit OverviewPage(Workspace& workspace);

  bool follows_contrast() const override { return true; }

 protected:
  void restart() override;
  void refresh() override;
  void show_selection() override;

 private:
  struct Pictures;

  FigureView* make_view(const QString& name);
  QLayout* make_key();
  void arrange(bool whole_images);
  void refresh_pictures();
  void show_pictures(const Pictures& pictures);
  void refresh_samples();
  void refresh_curve();
  void estimate_missing_curve();

  FigureView* filters_;
  FigureView* groups_;
  FigureView* samples_;
  FigureView* curve_;
  Card* filters_card_;
  Card* groups_card_;
  Card* samples_card_;
  Card* curve_card_;
  GrowingSample* texture_;
  Segments* bank_;
  Segments* grouping_;
  QLabel* key_;
  QComboBox* measure_;

  Follower* picturing_;
  Follower* sampling_;
  QTimer curve_timer_;
  /// A run from the command line has no likelihood curve, so one is made from its history.
  Job estimating_;
  std::vector<LikelihoodPoint> estimated_;
  SnapshotPtr estimated_for_;
};

}  // namespace patchscope
