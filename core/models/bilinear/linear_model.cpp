#include <atomic>

#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/inference.h"
#include "core/models/bilinear/inference/sparse_coding.h"
#include "core/numeric/parallel.h"

namespace patchscope::bilinear {
namespace {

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

  std::vector<LatentBlock> latents() const override {
    return {{"a", "The features' coefficients", 0, parameters().features(), -6, 6}};
  }

  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override {
    if (encoding == Encoding::mean) return mean_coefficients(parameters(), data, progress);
    // Applied tile by tile, so that a patch's start is rounded alike wherever the patch stands.
    const Matrix filters = activations(0, Matrix::identity(dimension(), dimension()));
    Matrix codes(data.rows(), filters.cols());
    const int tiles = tile_count(data.rows());
    std::atomic<int> done = 0;
    parallel_for(tiles, [&](int tile, int /*worker*/) {
      Tile patches = make_tile(dimension());
      load_tile(data, tile * kLanes, patches);
      Tile found = make_tile(codes.cols());
      multiply_tile(transpose(filters), patches.data(), found.data());
      find_sparse_codes(parameters().phi, parameters().sigma, patches, 600, found);
      store_tile(found, tile * kLanes, codes);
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
  return {std::move(phi), identity, identity, sigma, rayleigh_prior()};
}

}  // namespace patchscope::bilinear
