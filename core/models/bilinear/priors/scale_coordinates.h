#pragma once

#include <optional>
#include <vector>

#include "core/numeric/tile_weights.h"

namespace patchscope::bilinear {

/// The lanes of K coordinates each, as expand() left them.
struct ScaleValues {
  const float* w;
  const float* u;
  const float* d;
};

/// Where the prior's energy is |w|, which a search for the mode must treat with care.
enum class ScaleKink { none, at_zero, at_boundary };

/// The coordinates w in which a sampler moves d, and the prior's energy in them. A linear map takes
/// w to u, and a link takes u to d. Any thread may use it.
class ScaleCoordinates {
 public:
  virtual ~ScaleCoordinates() = default;

  virtual void expand(const float* w, float* u, float* d, Precision precision) const = 0;
  /// The inverse, which first brings `d` into the prior's support and leaves u there.
  virtual void compress(float* d, float* w) const = 0;
  /// Takes a gradient in d, which it overwrites, to one in w, and adds the prior's gradient and
  /// energy.
  virtual void pull_back(const ScaleValues& at, float* by_d, float* by_w, Lanes* energy) const = 0;
  virtual ScaleKink kink() const { return ScaleKink::none; }
  /// log ∫ exp(−energy) dw. Only a prior on positive d, in logarithmic coordinates, gives it.
  virtual std::optional<double> log_normaliser() const = 0;
  /// As Bridge::widths(), where a patch adds only the fraction β of its information.
  virtual std::vector<float> widths(float /*beta*/) const { return {}; }
};

enum class ScaleLink {
  exponential,
  sinh,  ///< Signed, and like the exponential away from 0.
  identity,
  folded,  ///< d = |u|. Crossing zero in u is the paper's reflection of d and its momentum.
};

/// The energy of one coordinate. Under the exponential link it is
/// ½ precision u² + linear d + ½ square d² − pull u, and under the others |d / width|^power.
struct ScaleEnergy {
  ScaleLink link = ScaleLink::exponential;
  std::vector<float> precisions;  ///< One for each coordinate, or none.
  float linear = 0;
  float square = 0;
  float pull = 0;
  float width = 1;
  float power = 0;
};

/// For independent d.
class SeparableCoordinates final : public ScaleCoordinates {
 public:
  /// u = w / √(prior_precision + information), where the prior gives u about that precision.
  SeparableCoordinates(ScaleEnergy energy, float prior_precision, std::vector<float> information);
  /// u = w.
  SeparableCoordinates(ScaleEnergy energy, int size);

  void expand(const float* w, float* u, float* d, Precision precision) const override;
  void compress(float* d, float* w) const override;
  void pull_back(const ScaleValues& at, float* by_d, float* by_w, Lanes* energy) const override;
  ScaleKink kink() const override;
  /// The energy must have just one of its terms in `precisions`, `linear` and `square`.
  std::optional<double> log_normaliser() const override;
  std::vector<float> widths(float beta) const override;

  /// What the kernels read.
  struct Form : ScaleEnergy {
    std::vector<float> information;
    std::vector<float> stretch;  ///< u / w
  };

 private:
  Form form_;
};

}  // namespace patchscope::bilinear
