#include "core/data/pixel_density.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "core/data/whitening.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Below this share of the largest, a dropped component's variance is rounding alone. It is lower
/// than the limit for whitening, since a rough variance still gives a true density.
constexpr double kSmallestDroppedVariance = 1e-9;

std::string what_is_given(const Preprocess& preprocess) {
  if (!preprocess.remove_patch_mean) return {};
  const std::string of_what = preprocess.srgb_to_linear ? " of linear light" : "";
  if (!preprocess.log) return "the mean" + of_what;
  return fmt::format("the mean logarithm{} (floor {:.3g})", of_what, preprocess.log_floor);
}

}  // namespace

std::string PixelSpace::description() const {
  std::string text =
      given.empty() ? fmt::format("all {} values of a patch", values)
                    : fmt::format("{} of a patch’s {} values, given {}", values, values + 1, given);
  if (dropped == 0) return text;
  return text + fmt::format(", with an independent Gaussian for each dropped component ({} in all)",
                            dropped);
}

PixelSpace pixel_space(const Preprocess& preprocess) {
  PixelSpace space{.values = preprocess.shape.size() - (preprocess.remove_patch_mean ? 1 : 0),
                   .given = what_is_given(preprocess),
                   .degenerate = lies_in_subspace(preprocess)};
  space.dropped = std::max(0, space.values - preprocess.dimension());
  const std::vector<float>& variances = preprocess.eigenvalues;
  if (space.degenerate) {
    space.obstacle =
        "The patches lie in a subspace of the model’s space, where a density has no upper bound. A "
        "new run with the same settings models them in that subspace.";
  } else if (preprocess.pixelwise) {
    space.obstacle = "The likelihood of a whole image is out of reach.";
  } else if (preprocess.patch_norm > 0) {
    space.obstacle = "Each patch was scaled to one norm, which leaves the pixels no density.";
  } else if (variances[space.values - 1] <= kSmallestDroppedVariance * variances.front()) {
    space.obstacle =
        "The training patches do not vary in every direction, which leaves the pixels no density.";
  }
  return space;
}

PixelTerms::PixelTerms(const Preprocess& preprocess, const Progress& progress)
    : preprocess_(preprocess), space_(pixel_space(preprocess)) {
  if (!space_.obstacle.empty()) return;
  // Every whitening only stretches the principal axes, so these lengths are its singular values.
  const int kept = preprocess.dimension();
  const Matrix stretched = product_in_panels(Operand(preprocess.eigenvectors).row_range(0, kept),
                                             transpose(preprocess.whiten), progress);
  for (const float length : row_norms(stretched)) constant_ += std::log(length);

  dropped_ = preprocess.eigenvectors.row_range(kept, space_.dropped);
  for (int i = 0; i < space_.dropped; ++i) {
    const double variance = preprocess.eigenvalues[kept + i];
    scale(dropped_.row(i), 1 / std::sqrt(variance));
    constant_ -= std::log(2 * std::numbers::pi * variance) / 2;
  }
  // Leaving out the last of D values that sum to 0 shrinks their volume by √D.
  if (preprocess.remove_patch_mean) constant_ += std::log(preprocess.shape.size()) / 2;
}

std::vector<double> PixelTerms::of(const Matrix& raw, const Progress& progress) const {
  std::vector<double> terms(raw.rows(), constant_);
  if (!space_.obstacle.empty()) return terms;
  for (int r = 0; r < raw.rows(); ++r) {
    terms[r] += preprocess_.log_tone_jacobian(raw.row(r).first(space_.values));
  }
  if (space_.dropped == 0) return terms;
  Matrix centred = preprocess_.prepare(raw);
  for (int r = 0; r < raw.rows(); ++r) add_scaled(centred.row(r), preprocess_.mean, -1);
  const Matrix rest = product_in_panels(centred, transpose(dropped_), progress);
  for (int r = 0; r < raw.rows(); ++r) terms[r] -= dot(rest.row(r), rest.row(r)) / 2;
  return terms;
}

}  // namespace patchscope
