#pragma once

#include "core/data/image.h"
#include "core/models/model.h"

namespace patchscope {

/// How strongly a photograph drives every group of one grouping, on a grid of overlapping patches.
struct ActivityMaps {
  int stride = 1;  ///< Cell (r, c) is the patch whose top left pixel is (r · stride, c · stride).
  int rows = 0;
  int columns = 0;
  Matrix values;  ///< (groups, rows · columns), as selective_activity() weighs them.

  Matrix map(int group) const { return {rows, columns, values.row(group)}; }
};

/// `photograph` is raw, as load_image() returns it. The stride is the finest that keeps the maps
/// within 32 MB. Throws InputError if the photograph is smaller than a patch.
ActivityMaps activity_maps(const Model& model, int grouping, const Preprocess& preprocess,
                           const Image& photograph, const Progress& progress = {});

/// Throws InputError unless a patch fits into the photograph.
void require_room(const Image& photograph, const PatchShape& patch);

}  // namespace patchscope
