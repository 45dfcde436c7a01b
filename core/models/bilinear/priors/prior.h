#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/models/bilinear/priors/scale_coordinates.h"
#include "core/models/description.h"
#include "core/models/record.h"
#include "core/numeric/random.h"

namespace patchscope::bilinear {

/// What the learners and the window need to know about a prior.
struct PriorTraits {
  bool is_signed = false;    ///< d takes both signs.
  bool logarithmic = false;  ///< d is best shown as log d.
  /// The d vary together, so the prior itself accounts for a patch's overall contrast.
  bool models_contrast = false;
  /// What `model.group_strengths = auto` chooses.
  bool equal_groups = false;
};

class Prior;
using PriorPtr = std::shared_ptr<const Prior>;

/// A density of the K scales d. It never changes, so any thread may use it. Samples of d are
/// passed as (K, count) matrices.
class Prior {
 public:
  virtual ~Prior() = default;

  /// The value of `model.prior`.
  virtual std::string name() const = 0;
  /// Completes "Bilinear, …".
  virtual std::string title() const = 0;
  virtual PriorTraits traits() const = 0;
  /// Adds its shape or its learned arrays to the run file's /model group.
  virtual void store(Record& record) const = 0;

  virtual Matrix draw(int size, int count, Random& random) const = 0;
  /// A density for the window to draw over a histogram of plotted_values().
  virtual PriorCurve curve() const = 0;
  /// By default each d, or its logarithm.
  virtual Matrix plotted_values(Matrix d) const;

  /// Coordinates with about unit variance under the posterior, if a patch adds the precision
  /// `information` to each log |d|. Throws Diverged.
  virtual std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const = 0;
  /// The coordinates in which the paper samples d and finds its mode.
  virtual std::unique_ptr<ScaleCoordinates> direct_coordinates(int size) const;

  /// For each d, the logarithm of the factor by which these samples exceed the prior's scale.
  virtual std::vector<float> log_scale_errors(const Matrix& d) const = 0;
  /// The fraction of its sufficient statistics that one batch replaces, or 0 if it is fixed.
  virtual float learning_rate() const { return 0; }
  /// The M-step, if the learning rate is above 0. Throws Diverged.
  virtual PriorPtr updated(const Matrix& /*d*/, float /*fraction*/) const { return nullptr; }
  /// (K, K): a factor of the covariance of log d, if the d are not independent.
  virtual std::optional<Matrix> omega() const { return std::nullopt; }
};

/// What a prior may start from, besides the settings.
struct PriorStart {
  int size = 0;                  ///< K
  double contrast_variance = 0;  ///< Of the logarithms of the patches' norms.
  Record learned;                ///< The arrays of the priors that the run has used so far.
};

/// One value of `model.prior`.
struct PriorType {
  std::string name;
  /// Its own keys, which other priors may list too.
  std::vector<Setting> settings;
  /// The names of the arrays that it learns.
  std::vector<std::string> arrays;
  /// These throw InputError.
  PriorPtr (*load)(const Record& record, int size) = nullptr;
  PriorPtr (*start)(const Settings& settings, const PriorStart& start) = nullptr;
};

/// The first is the default.
const std::vector<PriorType>& prior_types();
/// Throws InputError, which lists the names.
const PriorType& prior_type(std::string_view name);
/// Whether the prior that `settings` choose lists this key.
bool prior_has_setting(const Settings& settings, std::string_view key);

/// Not offered to users: it makes c · d a Laplace variable, which gives the linear model.
PriorPtr rayleigh_prior();

}  // namespace patchscope::bilinear
