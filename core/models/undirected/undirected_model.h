#pragma once

#include <functional>
#include <mutex>

#include "core/models/capabilities.h"
#include "core/models/undirected/free_energy.h"
#include "core/models/undirected/learned_contrast.h"

namespace patchscope {

/// What all models p(x) = exp(−F(x)) / Z share: sampling and scoring, by annealing in radius. With
/// a learned contrast, each contrast has its own Z.
class UndirectedModel : public Scorer, public Encoder {
 public:
  const Parameters& parameters() const { return parameters_; }
  const std::optional<LearnedContrast>& contrast() const { return contrast_; }
  /// Bound to this model's parameters.
  virtual std::unique_ptr<FreeEnergy> free_energy() const = 0;
  /// F for each row of `data`.
  std::vector<double> free_energies(const Matrix& data, const Progress& progress = {}) const;
  RadialTarget radial_target() const;

  Matrix sample(int count, std::uint64_t seed, const Progress& progress) const override;
  Estimate log_likelihood(const Matrix& data, const Annealing& annealing,
                          const Progress& progress) const override;
  std::optional<Estimate> cross_check(const Matrix& data, const Annealing& annealing,
                                      const Progress& progress) const override;
  std::unique_ptr<Energy> joint_energy() const override;

  /// The responses of the first bank's filters, at unit length, to some patches.
  std::vector<float> unit_responses(const Matrix& patches) const;

 protected:
  explicit UndirectedModel(Parameters parameters, std::optional<LearnedContrast> contrast = {})
      : parameters_(std::move(parameters)), contrast_(std::move(contrast)) {}

  /// log Z, where it has a closed form.
  virtual std::optional<double> exact_log_normaliser() const { return std::nullopt; }
  /// As in RadialTarget.
  virtual std::optional<double> outer_radius() const { return std::nullopt; }
  /// σ, if F is ‖v‖²/2σ² wherever the units are off.
  virtual std::optional<float> gaussian_width() const { return std::nullopt; }
  /// As in anneal_inward().
  virtual Matrix mode_directions() const { return {}; }

  /// The density ∝ exp(−energy) of a unit-length filter's response, under a model with one expert.
  static PriorCurve expert_curve(const std::function<double(double)>& energy);

 private:
  /// For scoring `data`.
  RadialTarget target_for(const Matrix& data) const;
  Estimate scored(const Matrix& data, double log_normaliser, const Progress& progress) const;
  Estimate annealed(const Matrix& data, const RadialEstimate& radial, Bias bias,
                    std::string_view route, const Progress& progress) const;

  Parameters parameters_;
  std::optional<LearnedContrast> contrast_;
  mutable std::once_flag spheres_found_;
  mutable RadialEstimate spheres_;  ///< For joint_energy() with a learned contrast.
};

}  // namespace patchscope
