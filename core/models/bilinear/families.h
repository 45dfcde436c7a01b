#pragma once

#include "core/models/family.h"

namespace patchscope::bilinear {

Family bilinear_family();
Family linear_family();

}  // namespace patchscope::bilinear
