#pragma once

#include <QComboBox>
#include <map>

#include "ui/figures/views/comparison_views.h"
#include "ui/pages/compare/roster.h"
#include "ui/pages/figure_view.h"
#include "ui/state/job.h"
#include "ui/widgets/card.h"
#include "ui/widgets/segments.h"

namespace patchscope {

/// The pictures of the Compare page, one at a time.
class ComparisonCard : public QFrame {
 public:
  enum Picture {
    kScores,
    kCurves,
    kPatches,
    kFilters,
    kGroups,
    kGabors,
    kSamples,
    kAgreement,
    kCross,
    kSettings
  };
  /// The files of the runs that were read without their history, by their latest snapshots.
  using Files = std::map<SnapshotPtr, std::filesystem::path>;

  ComparisonCard();

  void show_lineup(Lineup lineup, Files files);
  int picture() const { return picture_->currentIndex(); }
  /// Until one is chosen, it shows the curves, and the scores once there are any.
  void choose_picture(int picture);

 private:
  using Draw = std::function<FigurePtr(const Progress&)>;

  /// A figure, and what it was drawn from.
  struct Drawn {
    QVariantList choices;
    Fingerprint runs;
    FigurePtr figure;
    bool complete = false;  ///< Whether `figure` is that of `runs`, and no earlier one.
  };

  void redraw();
  /// Fills the two lists with what the picture lets the user choose.
  void offer_choices();
  Draw drawing();
  /// Starts to estimate the curve of a run that trained without one.
  void supply_curve(Run& run);
  void show_patch();

  Lineup lineup_;
  Files files_;

  Segments* picture_;
  QComboBox* subject_;
  QComboBox* axis_;
  ElidedLabel* caption_;
  FigureView* view_;
  FigureView* patch_;
  QLabel* patch_scores_;

  std::map<int, Drawn> drawn_;
  QStringList chosen_;  ///< What the user has picked from the two lists, the latest first.
  bool picture_chosen_ = false;
  int asked_picture_ = -1;
  Job drawing_;
  int picked_patch_ = -1;
  std::map<SnapshotPtr, std::vector<LikelihoodPoint>> supplied_curves_;
  Job supplying_;
};

}  // namespace patchscope
