#pragma once

#include "core/models/family.h"

namespace patchscope {

Family gaussian_family();
Family gsm_family();
Family mogsm_family();

}  // namespace patchscope
