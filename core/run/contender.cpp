#include "core/run/contender.h"

namespace patchscope {

Contender contender_of(const Run& run, Evaluation evaluation) {
  return {.name = run.name,
          .summary = run.model().summary(),
          .evaluation = std::move(evaluation),
          .held_out = run.patches->held_out,
          .whiten = run.preprocess->as_is ? Matrix() : run.preprocess->whiten};
}

}  // namespace patchscope
