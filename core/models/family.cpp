#include "core/models/family.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/error.h"

namespace patchscope {

// One line registers a folder of models: the function in it that returns its families.
#define PATCHSCOPE_FAMILIES(REGISTER) \
  REGISTER(bilinear_families)         \
  REGISTER(bilinear_mixture_families) \
  REGISTER(rbm_families)              \
  REGISTER(student_families)          \
  REGISTER(field_families)            \
  REGISTER(ica_families)              \
  REGISTER(mixture_families)

#define PATCHSCOPE_DECLARE_FAMILIES(function) std::vector<Family> function();
PATCHSCOPE_FAMILIES(PATCHSCOPE_DECLARE_FAMILIES)

const std::vector<Family>& families() {
#define PATCHSCOPE_LIST_FAMILIES(function) function(),
  static const std::vector<Family> all = [] {
    std::vector<Family> joined;
    for (const auto& folder : {PATCHSCOPE_FAMILIES(PATCHSCOPE_LIST_FAMILIES)}) {
      joined.insert(joined.end(), folder.begin(), folder.end());
    }
    return joined;
  }();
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
