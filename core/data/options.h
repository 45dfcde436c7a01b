#pragma once

#include <cstdint>
#include <string>

#include "core/base/settings.h"

namespace patchscope {

/// What `data.patches` and `data.held_out` take from larger images when they are 0.
inline constexpr int kUsualPatches = 100'000;
inline constexpr int kUsualHeldOut = 1000;

/// Preprocess::reading_version for a new run. Version 2 holds out a strip of each image, not cells.
inline constexpr int kReadingVersion = 3;

/// The `data.*` settings as typed values; data_settings() explains each.
struct DataOptions {
  /// Ignores other keys, and gives missing ones their defaults.
  explicit DataOptions(const Settings& settings = {});

  int patch_size;
  int patches;
  bool colour;
  bool dequantise;
  bool keep_flat;
  bool srgb_to_linear;
  bool log;
  double log_floor;
  int downscale;
  int margin;
  bool remove_patch_mean;
  std::string normalise;
  bool centre;
  std::string whitening;
  bool pixelwise;  ///< Then `whitening` is "none", and a patch keeps its own mean and norm.
  int components;
  double variance;
  std::string split;
  int held_out;
  double held_out_share;
  std::uint64_t seed;
  double full_scale;
  std::string layout;
  std::string item_order;
  int item_width;
  std::string variable;
  bool strips_only = false;  ///< Not a setting: it holds for a run of reading version 1 or 2.
};

}  // namespace patchscope
