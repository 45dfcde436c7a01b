#pragma once

#include <QCheckBox>

#include "ui/pages/figure_view.h"
#include "ui/pages/growing_sample.h"
#include "ui/pages/page.h"
#include "ui/widgets/card.h"
#include "ui/widgets/follower.h"

namespace patchscope {

/// The model's samples against the data: by eye, and by contrast, spectrum and pairs of filters.
class SamplesPage : public Page {
 public:
  explicit SamplesPage(Workspace& workspace);

  bool follows_contrast() const override { return true; }

 protected:
  void restart() override;
  void refresh() override;
  void show_selection() override;

 private:
  /// Samples, with the moment that they were drawn at.
  struct Draw;

  void draw_again();
  void refresh_joint();

  FigureView* patches_;
  FigureView* contrast_;
  FigureView* spectrum_;
  FigureView* joint_;
  Card* patches_card_;
  GrowingSample* texture_;
  Card* joint_card_;
  QWidget* statistics_;
  QCheckBox* same_draws_;
  int round_ = 0;  ///< How often the user has asked for new draws.
  std::uint64_t seed_ = 0;
  std::shared_ptr<const Draw> draw_;

  Follower* glancing_;
  Follower* measuring_;
  Job pairing_;
};

}  // namespace patchscope
