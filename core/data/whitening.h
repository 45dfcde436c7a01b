#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/data/options.h"
#include "core/data/preprocess.h"
#include "core/numeric/product.h"

namespace patchscope {

/// Prepared patches, made a block of rows at a time.
struct PreparedBlocks {
  int count = 0;  ///< Of patches.
  int blocks = 0;
  std::function<Matrix(int block)> get;
};

/// Fills in `preprocess`'s mean, eigensystem and whitening. A component that does not vary is
/// never kept. Throws InputError if the patches are too few, and adds a note if they vary in fewer
/// components than were asked for.
void fit_whitening(const PreparedBlocks& prepared, const DataOptions& options,
                   Preprocess& preprocess, std::vector<std::string>& notes,
                   const Progress& progress = {});

/// Where `b` is wide enough for product() to take a second, in panels of rows between which it can
/// be stopped.
Matrix product_in_panels(Operand a, Operand b, const Progress& progress);

/// Rough times for `count` patches of `size` values, by which a progress bar is divided up.
double seconds_to_fit(double count, double size);
double seconds_to_project(double count, double size, double dimension);

/// Whether the whitened patches fill only a part of the model's space. That can be so in a run of
/// reading version 1 or 2 with ZCA or no whitening.
bool lies_in_subspace(const Preprocess& preprocess);

/// How many principal components survive.
int components_kept(const Preprocess& preprocess);

}  // namespace patchscope
