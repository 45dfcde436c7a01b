#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/models/learner.h"
#include "core/models/undirected/coordinates.h"
#include "core/models/undirected/undirected_model.h"

namespace patchscope {

/// How one array of the parameters is learned.
struct ArrayRule {
  std::string name;                              ///< In a learner's state.
  std::string part;                              ///< Names its settings: see add_part_settings().
  float adam_rate = 0;                           ///< For the fast learner.
  float paper_rate = 0;                          ///< For plain gradient descent.
  Coordinates coordinates = Coordinates::plain;  ///< Of the fast learner's steps.
  bool late = false;     ///< Fixed early in training, while the filters form.
  bool decays = false;   ///< Subject to the paper's L1 decay.
  float early_gain = 1;  ///< Multiplies Adam's rate while the chains burn in.
};

/// All that the learner of undirected models needs to know about one family, with its settings.
class Architecture {
 public:
  virtual ~Architecture() = default;

  /// One for each array of the parameters.
  virtual std::vector<ArrayRule> rules() const = 0;
  virtual Parameters initial(int dimension, std::uint64_t seed) const = 0;
  virtual std::shared_ptr<const UndirectedModel> model(Parameters parameters) const = 0;

  /// Restores the constraints on array `index`, which stood at `before` until the last update.
  virtual void constrain(int index, const Matrix& before, Matrix& array) const = 0;
  /// Carries a change of the live `model.*` settings into the parameters.
  virtual void steer(const Settings& before, const Settings& after,
                     Parameters& parameters) const = 0;
  virtual std::vector<Measure> measures(const Parameters& parameters) const = 0;
};

}  // namespace patchscope
