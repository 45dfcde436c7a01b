#pragma once

#include <memory>
#include <string_view>

#include "core/models/model.h"

namespace patchscope {

/// The kinds that serve as reference lines on a likelihood curve, the quickest to fit first.
inline constexpr std::string_view kBaselineKinds[] = {"gaussian", "gsm", "mogsm"};

/// Fits one of them, with its default settings, to whitened (N, L) training patches.
ModelPtr fit_baseline(std::string_view kind, std::shared_ptr<const Matrix> data,
                      const Progress& progress = {});

}  // namespace patchscope
