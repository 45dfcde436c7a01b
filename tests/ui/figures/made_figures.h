#pragma once

#include "ui/figures/scene.h"

namespace patchscope::test {

/// `count` grey tiles of normal noise, 8 × 8.
Tiles noise_tiles(int count);

/// A linear model with Φ = I over 4 × 4 patches, with a likelihood curve, a baseline and a change.
Scene small_scene();

/// As on a screen of this pixel ratio, with a transparent background and 20 units to spare around
/// frame.rect.
QImage painted(const Figure& figure, const Frame& frame);

}  // namespace patchscope::test
