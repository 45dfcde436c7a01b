#pragma once

#include <optional>

#include "core/analysis/features/feature_map.h"
#include "core/analysis/features/rectifier.h"

namespace patchscope {

/// Gives patches the codes that a map's options ask for. A patch's code does not depend on the
/// patches beside it. Any thread may use one.
class PatchCoder {
 public:
  /// Throws InputError.
  explicit PatchCoder(const FeatureMap& map);

  /// From raw patches (N, D) to codes (N, F).
  Matrix operator()(Matrix raw, const Progress& progress = {}) const;
  /// The same from whitened patches (N, L).
  Matrix encode(Matrix whitened, const Progress& progress = {}) const;
  /// Whether a call costs so little to set up that it may be given a few patches at a time.
  bool quick() const { return rectifier_.has_value(); }

 private:
  Matrix whiten(Matrix raw) const;

  ModelPtr model_;
  std::shared_ptr<const Preprocess> preprocess_;
  FeatureOptions options_;
  std::optional<Rectifier> rectifier_;
};

}  // namespace patchscope
