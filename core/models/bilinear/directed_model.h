#pragma once

#include "core/models/bilinear/parameters.h"
#include "core/models/capabilities.h"

namespace patchscope::bilinear {

/// What the bilinear and the linear model share: both are drawn and scored through Parameters.
class DirectedModel : public Scorer, public Encoder, public VariationalEncoder {
 public:
  explicit DirectedModel(Parameters parameters) : parameters_(std::move(parameters)) {}

  const Parameters& parameters() const { return parameters_; }

  int dimension() const override { return parameters_.inputs(); }
  std::vector<FilterBank> banks() const override;
  std::optional<PriorCurve> prior_curve() const override { return parameters_.prior->curve(); }
  /// The least-squares coefficients of least norm.
  Matrix activations(int bank, const Matrix& data) const override;

  Matrix sample(int count, std::uint64_t seed, const Progress& progress) const override;
  Estimate log_likelihood(const Matrix& data, const Annealing& annealing,
                          const Progress& progress) const override;
  std::optional<Bounds> bounds(int count, const Annealing& annealing,
                               const Progress& progress) const override;
  std::unique_ptr<Energy> joint_energy() const override;
  Matrix variational_codes(const Matrix& data, float sigma,
                           const Progress& progress) const override;

 private:
  Parameters parameters_;
};

ModelPtr make_bilinear_model(Parameters parameters);
/// x = Φa + σn with Laplace a. `parameters` has Θ = Ψ = I and the Rayleigh prior.
ModelPtr make_linear_model(Parameters parameters);

/// Those parameters for a given Φ.
Parameters linear_parameters(Matrix phi, float sigma);

}  // namespace patchscope::bilinear
