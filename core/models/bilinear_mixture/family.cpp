#include "core/models/bilinear_mixture/learner.h"
#include "core/models/bilinear_mixture/mixture.h"

namespace patchscope {

std::vector<Family> bilinear_mixture_families() {
  using namespace bilinear_mixture;
  std::vector<Setting> settings{
      {.key = "model.size",
       .label = "Components",
       .symbol = "K",
       .initial = 32,
       .low = 1,
       .high = 1024,
       .logarithmic = true,
       .help = "The number of bilinear models, each with its own Φ and Ψ."},
      {.key = "model.d_size",
       .label = "Groups",
       .symbol = "J",
       .initial = 32,
       .low = 1,
       .high = 256,
       .logarithmic = true,
       .help = "The columns of each Ψ. A patch switches on one of them."},
      {.key = "train.rate",
       .label = "Rate",
       .initial = 0.5,
       .low = 1e-3,
       .high = 1,
       .logarithmic = true,
       .help = "The fraction of a Newton step that each Φ takes. The rate of Ψ follows it.",
       .section = Section::learning,
       .live = true},
      {.key = "train.added_noise",
       .label = "Added noise",
       .initial = 0.0,
       .high = 50,
       .help = "Learn as if every patch had this much white noise, in 255ths of full scale. No "
               "components are then spent on fainter detail, which suits denoising.",
       .section = Section::learning,
       .live = true,
       .advanced = true},
      {.key = "train.batch_size",
       .label = "Batch size",
       .initial = 4096,
       .low = 64,
       .high = 65536,
       .logarithmic = true,
       .help = "The patches in one step.",
       .section = Section::learning,
       .live = true,
       .advanced = true}};
  return {{kKind, kTitle, std::move(settings),
           [](const Record& record) -> ModelPtr { return Mixture::load(record); }, start_learner}};
}

}  // namespace patchscope
