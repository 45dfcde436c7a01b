#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "core/models/model.h"

namespace patchscope {

/// What the schedule says about one step.
struct Step {
  std::int64_t iteration = 0;  ///< How many steps came before. It keys the random streams.
  float cooling = 1;           ///< Multiplies the learning rates: 1 when warm, toward 0 at the end.
  /// The share of the first budget that is spent, for stages such as holding P. It never goes back.
  float progress = 0;
};

/// A point on a curve other than the likelihood's.
struct Measure {
  std::string id;     ///< "rejection-rate"
  std::string title;  ///< "Rejection rate"
  double value = 0;
};

/// Improves a model, a step at a time. It reads no clock, and one thread uses it at a time.
class Learner {
 public:
  virtual ~Learner() = default;

  /// Returns the number of patches visited. A long step looks at `stop` between tiles, and throws
  /// Cancelled with the state as it was. After Diverged, only restore() makes the learner usable.
  virtual int step(const Step& step, const std::stop_token& stop) = 0;

  /// Takes up the live settings. It is quick, and model() shows the change at once.
  virtual void configure(const Settings& settings) = 0;

  /// Cheap enough for every frame.
  virtual ModelPtr model() const = 0;
  virtual std::vector<Measure> measures() const { return {}; }
  /// A few thousand current values of the variable that Model::prior_curve() describes.
  virtual std::vector<float> posterior_values() const { return {}; }

  /// About how many steps make a good model. Open-ended training cools over this span.
  virtual std::int64_t settling_steps() const = 0;
  /// A closed-form fit is done after one step.
  virtual bool finished() const { return false; }

  /// All that later steps depend on, but for the data and the settings. To resume exactly, start
  /// a learner with the settings that held when the state was taken, and restore it.
  virtual Record state() const = 0;
  virtual void restore(const Record& state) = 0;
};

}  // namespace patchscope
