#pragma once

#include "core/models/family.h"

namespace patchscope {

Family student_family();

}  // namespace patchscope
