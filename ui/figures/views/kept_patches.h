#pragma once

#include "ui/figures/mosaic.h"
#include "ui/figures/scene.h"

// The patches that a run keeps have one numbering: the held-out ones, then the training ones.

namespace patchscope {

int kept_count(const Run& run);
/// (1, L). Throws InputError if there is no such patch.
Matrix kept_patch(const Run& run, int number);
/// Up to `count` held-out patches with the clearest edges, where a model has most to show.
std::vector<int> striking_patches(const Run& run, int count);
/// options.patch, or else a striking one.
int chosen_patch(const Scene& scene);

/// These patches, which can be picked.
Mosaic kept_mosaic(const Run& run, std::vector<int> numbers);

/// (N, L): the first few thousand, on which statistics are measured.
Matrix probe_patches(const Run& run);
/// The patches whose `drive`, one value for each of probe_patches(), has the largest magnitude.
Mosaic driving_patches(const Run& run, std::span<const float> drive, int count, int columns);

}  // namespace patchscope
