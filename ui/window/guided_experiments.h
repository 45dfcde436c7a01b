#pragma once

#include <functional>

#include "ui/window/opener.h"

namespace patchscope {

/// One thing to look at in a guided experiment.
struct GuidedStep {
  /// On the button that leads to this step, and what pressing it does to the experiment's run. A
  /// run that it opens becomes the experiment's.
  QString button;
  std::function<void(Opener&, Document&)> act;

  QString page;  ///< Its title, or that of one of its tabs.
  QString text;
  std::string grouping;  ///< The id of a grouping to select, if any.
  bool trains = false;   ///< The next step waits until training stops.
};

/// It works on runs of its own, and touches none of the user's.
struct GuidedExperiment {
  QString title;
  QString summary;
  void (*open_run)(Opener&);
  std::vector<GuidedStep> steps;
};

std::vector<GuidedExperiment> guided_experiments();

}  // namespace patchscope
