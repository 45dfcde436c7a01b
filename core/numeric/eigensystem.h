#pragma once

#include "core/base/progress.h"
#include "core/numeric/linalg.h"

namespace patchscope {

/// The same as symmetric_eigensystem(), for matrices with thousands of rows: it is several times
/// faster there, reports its progress and can be stopped.
Eigensystem large_eigensystem(const Matrix& symmetric, const Progress& progress = {});

}  // namespace patchscope
