#pragma once

#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/data/options.h"
#include "core/data/preprocess.h"
#include "core/numeric/product.h"

namespace patchscope {

/// Fills in `preprocess`'s mean, eigensystem and whitening from prepared patches, which come in
/// blocks of rows. A component that does not vary is never whitened. Throws InputError if the
/// patches are too few, and adds a note if they vary in fewer components than were asked for.
void fit_whitening(const std::vector<Matrix>& prepared, const DataOptions& options,
                   Preprocess& preprocess, std::vector<std::string>& notes,
                   const Progress& progress = {});

/// Where `b` is wide enough for product() to take a second, in panels of rows between which it can
/// be stopped.
Matrix product_in_panels(Operand a, Operand b, const Progress& progress);

/// Rough times for `count` patches of `size` values, by which a progress bar is divided up.
double seconds_to_fit(double count, double size);
double seconds_to_project(double count, double size, double dimension);

/// How many principal components survive. With ZCA they are fewer than the dimension.
int components_kept(const Preprocess& preprocess);

}  // namespace patchscope
