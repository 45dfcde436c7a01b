#pragma once

#include "core/analysis/classifiers/kernels.h"

namespace patchscope {

/// f(x) = Σⱼ weightⱼ k(x, rowⱼ) + bias, over some of the rows that it was trained on.
struct BinarySvm {
  std::vector<int> rows;
  std::vector<float> weights;
  float bias = 0;
};

/// A C-SVM for `signs` of ±1. LIBSVM computes kernels slowly and has none for intersection, so it
/// is given a Gram matrix. Beyond `first_rows` examples that matrix covers a working set, which
/// takes in the examples that break the margin until there are none.
BinarySvm fit_binary_svm(const Matrix& features, std::span<const double> signs,
                         const Kernel& kernel, double c, int first_rows,
                         const Progress& progress = {});

}  // namespace patchscope
