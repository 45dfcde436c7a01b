#include "core/models/field/langevin_loop.h"

#include "core/models/field/dynamics.h"
#include "core/numeric/parallel.h"
#include "core/numeric/random.h"

namespace patchscope::field {

LangevinLoop::LangevinLoop() {
  constexpr PatchShape kTorus{64, 64};
  constexpr int kSide = 11;
  constexpr int kMeans = 48;
  constexpr int kFactors = 16;
  constexpr int kPools = 8;
  parameters_ = {
      .crop = {1, 1},
      .side = kSide,
      .filters = Random(0, "speed").normal_matrix(kMeans + kFactors, kSide * kSide, 0.05F),
      .pools = Matrix(kPools, kFactors, 0.05F),
      .mean_bias = std::vector(kMeans, -1.0F),
      .slope = std::vector(kMeans, 0.3F),
      .curvature = std::vector(kMeans, 0.2F),
      .covariance_bias = std::vector(kPools, 1.0F),
      .pixel_bias = {0},
      .cepstrum = Matrix(1, 1),
      .autocovariance = Matrix(1, 1, 1)};
  for (int i = 0; i < thread_count(); ++i) {
    chains_.push_back(new_chain(parameters_, kTorus, kTorus, 0, i));
  }
}

std::int64_t LangevinLoop::run() {
  constexpr int kSteps = 10;
  parallel_for(static_cast<int>(chains_.size()), [&](int i, int /*worker*/) {
    advance_chain(parameters_, chains_[i], kSteps, 1, {});
  });
  return std::ssize(chains_) * chains_.front().position.cols() * kSteps;
}

}  // namespace patchscope::field
