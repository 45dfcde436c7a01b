#pragma once

#include <QComboBox>
#include <QStackedWidget>
#include <map>

#include "ui/figures/views/comparison_views.h"
#include "ui/pages/figure_view.h"
#include "ui/state/job.h"
#include "ui/widgets/card.h"
#include "ui/widgets/segments.h"

class QTableWidget;

namespace patchscope {

/// The pictures of the Compare page, one at a time: curves, a scatter of patches, the models side
/// by side, and the settings that differ.
class ComparisonCard : public Card {
 public:
  ComparisonCard();

  void show_runs(std::vector<ComparedRun> runs, int reference);

 private:
  enum Picture { kCurves, kPatches, kModels, kSettings };

  void redraw();
  void draw_curves();
  /// Starts to estimate the curve of a run that trained without one.
  void supply_curve(Run& run);
  void draw_scatter();
  void draw_patch();
  void draw_models();
  void draw_settings();

  std::vector<ComparedRun> runs_;
  int reference_ = 0;

  Segments* picture_;
  QComboBox* timeline_;
  QComboBox* opponent_;
  QStackedWidget* stack_;
  FigureView* curves_;
  FigureView* scatter_;
  FigureView* patch_;
  QLabel* patch_scores_;
  FigureView* models_;
  QTableWidget* settings_;

  int picked_patch_ = -1;
  std::map<SnapshotPtr, std::vector<LikelihoodPoint>> supplied_curves_;
  Job supplying_;
  std::vector<std::pair<std::string, SnapshotPtr>> drawn_models_;
  Job drawing_;
  Table drawn_settings_;
};

}  // namespace patchscope
