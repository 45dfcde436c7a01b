#include "core/models/bilinear/priors/gaussian_mixture.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/numeric/categorical.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// Added to every variance at each step. EM would otherwise narrow a component until the sampler
/// could not enter it.
constexpr float kAddedVariance = 2e-3F;
/// A component that no sample visits keeps this much weight, and its place.
constexpr float kLeastComponentWeight = 1e-4F;
/// The fraction of the variance that lies between the components at the start.
constexpr float kInitialSeparation = 0.3F;

Matrix with_ones_below(const Matrix& x) {
  Matrix extended(x.rows() + 1, x.cols(), 1);
  extended.set_block(0, 0, x);
  return extended;
}

}  // namespace

GaussianMixture::GaussianMixture(Matrix components, int dimension)
    : components_(std::move(components)),
      dimension_(dimension),
      precisions_(count() * dimension, dimension + 1),
      linear_terms_(count(), dimension + 1) {
  for (int c = 0; c < count(); ++c) {
    const std::optional<Inverse> inverse = invert_positive(covariance(c));
    if (!inverse) throw Diverged("A component of the mixture became singular.");
    const Matrix pull = product(mean(c), inverse->matrix);
    precisions_.set_block(c * dimension, 0, inverse->matrix);
    for (int i = 0; i < dimension; ++i) {
      precisions_(c * dimension + i, dimension) = -pull(0, i);
      linear_terms_(c, i) = pull(0, i) / 2;
    }
    linear_terms_(c, dimension) =
        std::log(weight(c)) - (inverse->log_determinant + dot(pull.values(), mean(c).values())) / 2;
  }
}

GaussianMixture GaussianMixture::load(const Matrix& components, int dimension) {
  bool valid = components.cols() == 1 + dimension + dimension * dimension;
  double total = 0;
  for (int c = 0; valid && c < components.rows(); ++c) {
    const Matrix covariance(dimension, dimension, components.row(c).subspan(1 + dimension));
    valid = components(c, 0) > 0 && invert_positive(covariance);
    total += components(c, 0);
  }
  if (valid && std::abs(total - 1) < 1e-3) return {components, dimension};
  throw InputError(
      "Each row of the model's mixture should hold a weight, a mean and a positive definite "
      "covariance. The weights should be above 0, and sum to 1.");
}

GaussianMixture GaussianMixture::near_normal(int count, const Matrix& covariance) {
  const int dimension = covariance.rows();
  Matrix offsets =
      Random(0, "mixture means").normal_matrix(count, dimension, std::sqrt(kInitialSeparation));
  multiply(Matrix(count, count, 1.F / count), Matrix(offsets), offsets, -1, 1);
  const Matrix means =
      product(offsets, transpose(cholesky(covariance).value_or(Matrix(dimension, dimension))));
  Matrix components(count, 1 + dimension + dimension * dimension, 1.F / count);
  components.set_block(0, 1, means);
  for (int c = 0; c < count; ++c) {
    add_scaled(components.row(c).subspan(1 + dimension), covariance.values(),
               1 - kInitialSeparation, 0);
  }
  return {std::move(components), dimension};
}

Matrix GaussianMixture::covariance(int c) const {
  return {dimension_, dimension_, components_.row(c).subspan(1 + dimension_)};
}

Matrix GaussianMixture::root(int c) const {
  return product(covariance(c), transpose(inverse_cholesky(covariance(c)).value().matrix));
}

Matrix GaussianMixture::draw(int count, Random& random) const {
  std::vector<Matrix> roots(this->count());
  Matrix samples(dimension_, count);
  const Matrix normals = random.normal_matrix(count, dimension_);
  for (int n = 0; n < count; ++n) {
    const int c = draw_index(
        this->count(), [&](int k) { return weight(k); }, random);
    if (roots[c].empty()) roots[c] = root(c);
    for (int i = 0; i < dimension_; ++i) {
      samples(i, n) = components_(c, 1 + i) + dot(roots[c].row(i), normals.row(n));
    }
  }
  return samples;
}

Matrix GaussianMixture::responsibilities(const Tile& x, Lanes& energy, Tile& pulls) const {
  const Tile extended = with_ones_below(x);
  pulls = make_tile(precisions_.rows());
  multiply_tile(precisions_, extended.data(), pulls.data());
  Tile terms = make_tile(count());
  multiply_tile(linear_terms_, extended.data(), terms.data());
  Lanes largest(-INFINITY);
  for (int c = 0; c < count(); ++c) {
    Lanes term;
    std::copy_n(lanes(terms, c), kLanes, term.begin());
    add_lane_dots(x.data(), lanes(pulls, c * dimension_), dimension_, -0.5F, term);
    std::ranges::copy(term, lanes(terms, c));
    for (int lane = 0; lane < kLanes; ++lane) largest[lane] = std::max(largest[lane], term[lane]);
  }
  for (int c = 0; c < count(); ++c) add_scaled(terms.row(c), largest, -1);
  exponentiate(terms.values());
  Lanes totals;
  for (int c = 0; c < count(); ++c) add_scaled(totals, terms.row(c));
  energy = totals;
  log_magnitudes(energy);
  add_scaled(energy, largest, -1, -1);
  for (float& total : totals) total = 1 / total;
  scale_lanes(terms.data(), count(), totals);
  return terms;
}

std::pair<Lanes, Tile> GaussianMixture::energy(const Tile& x) const {
  Lanes energy;
  Tile pulls;
  const Matrix chances = responsibilities(x, energy, pulls);
  Tile gradient = make_tile(dimension_);
  for (int c = 0; c < count(); ++c) {
    Lanes chance;
    std::ranges::copy(chances.row(c), chance.begin());
    add_lane_multiples(gradient.data(), chance, lanes(pulls, c * dimension_), dimension_,
                       gradient.data());
  }
  return {energy, std::move(gradient)};
}

GaussianMixture GaussianMixture::updated(const Matrix& samples, float fraction) const {
  const Matrix rows = samples.transposed();
  Matrix chances(rows.rows(), count());
  Tile tile = make_tile(dimension_);
  for (int first = 0; first < rows.rows(); first += kLanes) {
    Lanes energy;
    Tile pulls;
    load_tile(rows, first, tile);
    store_tile(responsibilities(tile, energy, pulls), first, chances);
  }
  chances = chances.transposed();

  const int size = dimension_;
  const Matrix extended = with_ones_below(samples);
  Matrix result = components_;
  double total = 0;
  for (int c = 0; c < count(); ++c) {
    // The weighted moments of (x, 1): those that are kept, and the samples'.
    const Matrix centre = with_ones_below(mean(c).transposed());
    Matrix moments(size + 1, size + 1);
    moments.set_block(0, 0, covariance(c));
    const float kept = std::max((1 - fraction) * weight(c), kLeastComponentWeight);
    multiply(centre, transpose(centre), moments, kept, kept);
    Matrix weighted = extended;
    scale_columns(weighted, chances.row(c));
    multiply(weighted, transpose(extended), moments, fraction / samples.cols(), 1);

    total += result(c, 0) = moments(size, size);
    scale(moments.values(), 1 / result(c, 0));
    for (int i = 0; i < size; ++i) {
      result(c, 1 + i) = moments(size, i);
      for (int j = 0; j < size; ++j) {
        result(c, 1 + size + i * size + j) = moments(std::max(i, j), std::min(i, j)) -
                                             moments(size, i) * moments(size, j) +
                                             (i == j ? fraction * kAddedVariance : 0);
      }
    }
  }
  for (int c = 0; c < count(); ++c) result(c, 0) /= total;
  return {std::move(result), dimension_};
}

}  // namespace patchscope::bilinear
