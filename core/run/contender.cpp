#include "core/run/contender.h"

namespace patchscope {

Contender contender_of(const Run& run, Evaluation evaluation) {
  Contender contender{.name = run.name,
                      .summary = run.model().summary(),
                      .held_out = run.patches->held_out,
                      .whiten = run.preprocess->as_is ? Matrix() : run.preprocess->whiten,
                      .facts = run.patches->facts,
                      .pixels = pixel_space(*run.preprocess)};
  contender.accept(std::move(evaluation));
  return contender;
}

Evaluation evaluate(const Run& run, const EvaluationOptions& options, const Progress& progress) {
  Contender contender = contender_of(run, {});
  contender.score(run.model(), options, progress);
  return contender.evaluation;
}

}  // namespace patchscope
