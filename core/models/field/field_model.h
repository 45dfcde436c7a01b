#pragma once

#include "core/models/field/parameters.h"
#include "core/models/model.h"

namespace patchscope::field {

inline constexpr char kKind[] = "field";
inline constexpr char kTitle[] = "Field of mcRBMs";

/// How many Langevin steps make a sample.
inline constexpr int kChainLength = 200;

/// It offers ImageModel, Groups and a diagram.
ModelPtr make_model(Parameters parameters);

}  // namespace patchscope::field
