#pragma once

#include "core/models/family.h"

namespace patchscope {

Family mcrbm_family();
Family crbm_family();
Family grbm_family();

}  // namespace patchscope
