#pragma once

#include <memory>
#include <span>

#include "core/data/image.h"

namespace patchscope {

/// A small movement of what a patch shows.
struct Movement {
  float right = 0;    ///< Pixels.
  float down = 0;     ///< Pixels.
  float degrees = 0;  ///< Anticlockwise, about the patch's centre.
};

/// A patch with its surroundings, so that it can be moved.
class PatchPlace {
 public:
  /// The box whose top left pixel is (y, x), in raw pixels as load_image() returns them.
  PatchPlace(std::shared_ptr<const Image> photograph, int y, int x);
  /// A whitened patch (1, L) whose surroundings are not known. It is mirrored at its edges.
  PatchPlace(const Matrix& patch, const Preprocess& preprocess);

  /// (movements, L), whitened. Pixels are interpolated by cubic splines.
  Matrix moved(std::span<const Movement> movements, const Preprocess& preprocess) const;
  /// (1, L)
  Matrix patch(const Preprocess& preprocess) const;

 private:
  std::shared_ptr<const Image> image_;
  int y_ = 0;
  int x_ = 0;
  bool prepared_ = false;
};

}  // namespace patchscope
