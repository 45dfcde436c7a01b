#include "core/models/bilinear/directed_model.h"

#include <algorithm>

#include "core/models/bilinear/inference/inference.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {

std::vector<FilterBank> DirectedModel::banks() const {
  return {{.id = "phi",
           .symbol = "Φ",
           .title = "Basis functions",
           .vectors = parameters_.phi.transposed()}};
}

Matrix DirectedModel::activations(int /*bank*/, const Matrix& data) const {
  const Matrix& phi = parameters_.phi;
  const bool overcomplete = phi.cols() > phi.rows();
  Matrix gram = overcomplete ? product(phi, transpose(phi)) : product(transpose(phi), phi);
  // A slight ridge serves a basis of any rank.
  const double ridge = 1e-5 * dot(phi.values(), phi.values()) / gram.rows() + 1e-12;
  for (int i = 0; i < gram.rows(); ++i) gram(i, i) += ridge;
  const std::optional<Inverse> inverse = invert_positive(gram);
  if (!inverse) return product(data, phi);
  return product(data,
                 overcomplete ? product(inverse->matrix, phi) : product(phi, inverse->matrix));
}

Matrix DirectedModel::sample(int count, std::uint64_t seed, const Progress& progress) const {
  // Whole tiles, so that asking for more samples keeps the first ones.
  Matrix samples(count, dimension());
  for (int tile = 0; tile < tile_count(count); ++tile) {
    progress.report(static_cast<double>(tile) / tile_count(count));
    const Latents latents = draw_latents(parameters_, kLanes, seed, tile);
    store_tile(draw_patches(parameters_, latents, seed, tile), tile * kLanes, samples);
  }
  return samples;
}

Estimate DirectedModel::log_likelihood(const Matrix& data, const Annealing& annealing,
                                       const Progress& progress) const {
  return annealed_likelihood(parameters_, data, annealing, progress);
}

std::optional<Bounds> DirectedModel::bounds(int count, const Annealing& annealing,
                                            const Progress& progress) const {
  return bidirectional_bounds(parameters_, count, annealing, progress);
}

std::unique_ptr<Energy> DirectedModel::joint_energy() const {
  return make_joint_energy(parameters_);
}

Matrix DirectedModel::variational_codes(const Matrix& data, float sigma,
                                        const Progress& progress) const {
  Parameters assumed = parameters_;
  if (sigma > 0) assumed.sigma = sigma;
  return mean_field_codes(assumed, data, progress);
}

}  // namespace patchscope::bilinear
