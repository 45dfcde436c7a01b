#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/descent.h"

namespace patchscope::bilinear {
namespace {

/// ‖x − Φa‖² / 2σ² + Σ|a|
class SparseCodingEnergy final : public Energy {
 public:
  SparseCodingEnergy(const Parameters& model, Tile patches)
      : model_(model), patches_(std::move(patches)), misfit_(patches_) {}

  int dimension() const override { return model_.features(); }

  void evaluate(const Tile& a, Tile& gradient, Lanes* energy) override {
    const float weight = 1 / (model_.sigma * model_.sigma);
    multiply_tile(model_.phi, a.data(), misfit_.data());
    add_scaled(misfit_.values(), patches_.values(), -1);
    std::ranges::transform(a.values(), gradient.data(),
                           [](float value) { return (value > 0) - (value < 0); });
    if (energy) {
      energy->fill(0);
      add_lane_dots(misfit_.data(), misfit_.data(), misfit_.rows(), weight / 2, *energy);
      add_lane_dots(a.data(), gradient.data(), a.rows(), 1, *energy);
    }
    scale(misfit_.values(), weight);
    multiply_add_tile(transpose(model_.phi), misfit_.data(), gradient.data());
  }

 private:
  const Parameters& model_;
  Tile patches_;
  Tile misfit_;
};

class LinearModel final : public DirectedModel {
 public:
  using DirectedModel::DirectedModel;

  std::string kind() const override { return "linear"; }

  Record record() const override {
    Record record{.matrices = {{"Phi", parameters().phi}}};
    record.attributes.set("sigma", parameters().sigma);
    return record;
  }

  Summary summary() const override {
    return {.title = "Linear, Laplace a",
            .equation = "x = Φa + σn",
            .citation =
                "Olshausen and Field (1997), Sparse coding with an overcomplete basis set, "
                "Vision Research",
            .size = parameters().features()};
  }

  std::optional<PriorCurve> prior_curve() const override {
    PriorCurve curve = marginal_curve({.family = PriorFamily::laplace});
    return PriorCurve{"a", std::move(curve.x), std::move(curve.density)};
  }

  std::vector<LatentBlock> latents() const override {
    return {{"a", "The features' coefficients", 0, parameters().features(), -6, 6}};
  }

  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override {
    if (encoding == Encoding::mean) return mean_coefficients(parameters(), data, progress);
    Matrix codes = activations(0, data);
    const int tiles = tile_count(data.rows());
    std::atomic<int> done = 0;
    parallel_for(tiles, [&](int tile, int /*worker*/) {
      Tile patches = make_tile(dimension());
      load_tile(data, tile * kLanes, patches);
      SparseCodingEnergy energy(parameters(), std::move(patches));
      Chains search(energy.dimension());
      load_tile(codes, tile * kLanes, search.position);
      search.refresh(energy);
      descend(energy, search, 600, 0.02F, {.count = energy.dimension()});
      store_tile(search.position, tile * kLanes, codes);
      progress.report(static_cast<double>(++done) / tiles);
    });
    return codes;
  }

  Matrix decode(const Matrix& codes, const Matrix& /*data*/) const override {
    return product(codes, transpose(parameters().phi));
  }

  Matrix sample_codes(int count, std::uint64_t seed) const override {
    return coefficients(parameters(), draw_latents(parameters(), count, seed)).transposed();
  }
};

}  // namespace

ModelPtr make_linear_model(Parameters parameters) {
  return std::make_shared<LinearModel>(std::move(parameters));
}

Parameters linear_parameters(Matrix phi, float sigma) {
  const Matrix identity = Matrix::identity(phi.cols(), phi.cols());
  return {std::move(phi), identity, identity, sigma, {PriorFamily::rayleigh, 1, identity}};
}

}  // namespace patchscope::bilinear
