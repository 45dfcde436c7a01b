#include "core/models/family.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/models/bilinear/families.h"
#include "core/models/mcrbm/mcrbm_family.h"
#include "core/models/mixture/mixture_family.h"
#include "core/models/student/student_family.h"

namespace patchscope {

const std::vector<Family>& families() {
  static const std::vector<Family> all = {bilinear::bilinear_family(),
                                          bilinear::linear_family(),
                                          mcrbm_family(),
                                          crbm_family(),
                                          grbm_family(),
                                          student_family(),
                                          gaussian_family(),
                                          gsm_family(),
                                          mogsm_family()};
  return all;
}

const Family& family(std::string_view kind) {
  std::vector<std::string> kinds;
  for (const Family& candidate : families()) {
    if (candidate.kind == kind) return candidate;
    kinds.push_back(candidate.kind);
  }
  throw InputError(
      fmt::format("model.kind should be one of {}, not \"{}\".", fmt::join(kinds, ", "), kind));
}

}  // namespace patchscope
