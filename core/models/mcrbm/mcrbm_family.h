#pragma once

#include "core/models/family.h"

namespace patchscope {

Family mcrbm_family();
/// Covariance units only.
Family crbm_family();
/// Mean units only.
Family grbm_family();

}  // namespace patchscope
