#pragma once

#include <span>

#include "core/numeric/tile.h"

namespace patchscope::bilinear {

/// The element-wise part of the adapted coordinates. A coefficient a = g f is observed as
/// a₀ = a − s e, where f and e are about standard normal. With r = 1/√(g² + s²), y = r a₀,
/// cos = g r and sin = s r, the pairs that explain a₀ are a rotation of (y, z), for any z:
///
///     f = y cos + z sin        e = z cos − y sin
///
/// So z is the noise where the signal is strong, and f itself where it is weak. All tiles are
/// (M, kLanes), and z points at M coordinates.
struct Rotation {
  explicit Rotation(int features);

  /// From a0, g and z to r, f and e.
  void forward(std::span<const float> noise, const float* z);
  /// From by_f and by_e to `by_z`, by_g and by_a0: the gradients of
  /// β (½ f·by_f + ½ e·by_e − Σ log r), which is added to `energy`.
  void backward(std::span<const float> noise, float beta, float* by_z, Lanes* energy);

  /// After backward() at β = 1: writes a and the lanes' sums of cos², and returns the sum of the
  /// energy's gradient in log s.
  double summarise(std::span<const float> noise, Tile& a, std::span<float> signal_fractions) const;

  Tile a0, g, r, f, e;
  Tile by_f, by_e, by_g, by_a0;
};

}  // namespace patchscope::bilinear
