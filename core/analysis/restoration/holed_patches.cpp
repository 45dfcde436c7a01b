#include "core/analysis/restoration/holed_patches.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/numeric/eigen.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// One patch's components as centre + t · directions, and its missing values as start + t · spread.
struct Hole {
  std::vector<int> missing;
  PatchLevel level;
  Matrix start;       ///< (1, missing)
  Matrix spread;      ///< (missing, missing)
  Matrix centre;      ///< (1, D)
  Matrix directions;  ///< (missing, D)
};

/// Prepares a raw patch from the values that it has, and puts those that it lacks at the mean.
Hole open_hole(std::span<float> patch, const Preprocess& preprocess) {
  Hole hole;
  for (int i = 0; i < std::ssize(patch); ++i) {
    if (std::isnan(patch[i])) hole.missing.push_back(i);
  }
  const auto clear_missing = [&] {
    for (const int i : hole.missing) patch[i] = 0;
  };
  const double known = patch.size() - hole.missing.size();
  preprocess.apply_tone(patch);
  clear_missing();
  if (preprocess.remove_patch_mean) {
    for (const float value : patch) hole.level.mean += value / known;
    for (float& value : patch) value -= hole.level.mean;
    clear_missing();
  }
  if (preprocess.patch_norm > 0) {
    hole.level.norm =
        std::max(norm(patch) * std::sqrt(patch.size() / known) / preprocess.patch_norm, 1e-6);
    scale(patch, 1 / hole.level.norm);
  }
  add_scaled(patch, preprocess.mean, -1);
  clear_missing();
  return hole;
}

void condition(Hole& hole, const Matrix& patch, const Matrix& analysis, const Matrix& precision,
               int kept) {
  const int count = hole.missing.size();
  Eigen::MatrixXd own = as_eigen(precision)(hole.missing, hole.missing).cast<double>();
  own.diagonal() *= 1 + 1e-5;  // Keeps it positive definite despite float32's rounding.
  hole.spread = from_eigen(
      Eigen::MatrixXd(own.llt().matrixL().solve(Eigen::MatrixXd::Identity(count, count))));
  hole.directions = product(hole.spread, analysis.select_rows(hole.missing));

  // The directions are orthonormal, so the Gaussian's mean is a projection.
  hole.centre = product(patch, analysis);
  Matrix along = product(hole.centre, transpose(hole.directions));
  scale(along.values(), -1);
  hole.start = product(along, hole.spread);
  multiply(along, hole.directions, hole.centre, 1, 1);

  // In a patch of low contrast the posterior is narrower than the Gaussian, and so are the steps.
  const float contrast =
      std::clamp(norm(hole.centre.values().first(kept)) / std::sqrt(kept), 0.1, 1.0);
  scale(hole.spread.values(), contrast);
  scale(hole.directions.values(), contrast);
}

/// Every lane has its own directions, so the lanes are handled one at a time. A lane with fewer
/// missing values than the most gives its spare coordinates a unit Gaussian.
class HoledPatches : public PatchPosterior {
 public:
  HoledPatches(const Model& model, const Components& components, const std::vector<Hole>& holes,
               int most_missing)
      : PatchPosterior(model, most_missing),
        components_(components),
        holes_(holes),
        own_(make_tile(most_missing)),
        kept_(make_tile(components.kept)),
        values_(holes.size(), components.deviations.size()) {}

 private:
  void to_model(const float* own, Tile& inputs) override {
    std::copy_n(own, own_.size(), own_.data());
    for (int lane = 0; lane < values_.rows(); ++lane) {
      const Hole& hole = holes_[lane];
      std::ranges::copy(hole.centre.values(), values_.row(lane).begin());
      for (int j = 0; j < hole.directions.rows(); ++j) {
        add_scaled(values_.row(lane), hole.directions.row(j), own_(j, lane));
      }
    }
    for (int lane = 0; lane < kLanes; ++lane) {
      for (int i = 0; i < kept_.rows(); ++i) kept_(i, lane) = values_(lane % values_.rows(), i);
    }
    multiply_tile(components_.to_model, lanes(kept_), lanes(inputs));
  }

  void from_model(const float* input_gradient, float* own_gradient, Lanes* energy) override {
    multiply_tile(transpose(components_.to_model), input_gradient, lanes(kept_));
    std::copy_n(own_.data(), own_.size(), own_gradient);
    for (int lane = 0; lane < values_.rows(); ++lane) {
      // A dropped component is its own gradient, so the row becomes the gradient in place.
      const std::span<float> slope = values_.row(lane);
      const auto dropped = slope.subspan(kept_.rows());
      double squares = dot(dropped, dropped);
      for (int i = 0; i < kept_.rows(); ++i) slope[i] = kept_(i, lane);
      const Matrix& directions = holes_[lane].directions;
      for (int j = 0; j < directions.rows(); ++j)
        own_gradient[j * kLanes + lane] = dot(directions.row(j), slope);
      for (int j = directions.rows(); j < own_.rows(); ++j)
        squares += own_(j, lane) * own_(j, lane);
      if (energy != nullptr) (*energy)[lane] += squares / 2;
    }
  }

  const Components& components_;
  const std::vector<Hole>& holes_;
  Tile own_;
  Tile kept_;
  Matrix values_;  ///< (holes, D): each one's components.
};

}  // namespace

HoleFiller::HoleFiller(const Model& model, const Preprocess& preprocess)
    : model_(model),
      preprocess_(preprocess),
      components_(preprocess),
      analysis_(preprocess.eigenvectors.transposed()) {
  // A patch's mean says nothing when it is removed, so it is taken out of every component.
  if (preprocess.remove_patch_mean)
    as_eigen(analysis_).rowwise() -= as_eigen(analysis_).colwise().mean().eval();
  std::vector<float> gains = components_.deviations;
  for (float& gain : gains) gain = 1 / std::max(gain, 1e-3F * components_.deviations.front());
  scale_columns(analysis_, gains);
  precision_ = product(analysis_, transpose(analysis_));
}

Matrix HoleFiller::fill(Matrix raw, double effort, Random& random) const {
  std::vector<Hole> holes;
  std::vector<PatchLevel> levels;
  int most_missing = 0;
  for (int r = 0; r < raw.rows(); ++r) {
    Hole& hole = holes.emplace_back(open_hole(raw.row(r), preprocess_));
    condition(hole, raw.row_range(r, 1), analysis_, precision_, components_.kept);
    levels.push_back(hole.level);
    most_missing = std::max<int>(most_missing, hole.missing.size());
  }
  const Matrix means =
      HoledPatches(model_, components_, holes, most_missing).mean(effort, random).transposed();
  for (int r = 0; r < raw.rows(); ++r) {
    Hole& hole = holes[r];
    multiply(means.block(r, 0, 1, hole.missing.size()), hole.spread, hole.start, 1, 1);
    for (int j = 0; j < hole.start.cols(); ++j) raw(r, hole.missing[j]) = hole.start(0, j);
    add_scaled(raw.row(r), preprocess_.mean);
  }
  return preprocess_.unprepare(std::move(raw), levels);
}

}  // namespace patchscope
