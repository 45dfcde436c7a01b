#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/numeric/matrix.h"

namespace patchscope {

/// A counter-based random stream (Threefry-4x32, 13 rounds). Its numbers depend only on the four
/// values that name it and on what was drawn from it before, never on a thread or a clock.
class Random {
 public:
  /// `item` is a particle or a tile.
  Random(std::uint64_t seed, std::string_view purpose, std::int64_t iteration = 0,
         std::int64_t item = 0);

  /// These three are vectorised, and cheap only for hundreds of values at a time.
  void fill_bits(std::span<std::uint32_t> out);
  void fill_uniform(std::span<float> out);  ///< In (0, 1).
  void fill_normal(std::span<float> out);
  Matrix normal_matrix(int rows, int cols, float deviation = 1);

  std::uint32_t bits();
  float uniform();  ///< In (0, 1).
  float normal();
  /// In [0, bound).
  int below(int bound);
  /// With scale 1.
  float gamma(float shape);
  std::vector<int> permutation(int count);

  /// What the generator encrypts: block `b` of the stream has the counter {b, b >> 32, item, 0}.
  using Key = std::array<std::uint32_t, 4>;
  const Key& key() const { return key_; }

  enum class Law { bits, uniform, normal };

 private:
  static constexpr int kBuffered = 64;

  void fill(Law law, void* out, std::size_t count);

  Key key_;
  std::uint32_t item_;
  std::uint64_t block_ = 0;
  std::array<std::uint32_t, kBuffered> buffer_{};
  int used_ = kBuffered;
};

}  // namespace patchscope
