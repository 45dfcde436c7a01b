#include "tests/ui/pages/planted_run.h"

#include <cmath>

#include "core/analysis/filters/gabor.h"
#include "core/config/schema.h"
#include "core/models/family.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope::test {
namespace {

constexpr PatchShape kPlantedShape{8, 8, 1};

Matrix planted_filters() {
  Random random(1, "planted filters");
  Matrix filters(kPlantedFilters, kPlantedShape.size());
  for (int i = 0; i < kPlantedFilters; ++i) {
    GaborFit gabor;
    static_cast<Gabor&>(gabor) = {
        .x = 2 + 3 * random.uniform(),
        .y = 2 + 3 * random.uniform(),
        .orientation = static_cast<float>(M_PI * (7 * i % kPlantedFilters + 0.5) / kPlantedFilters),
        .frequency = 0.2F + 0.15F * random.uniform(),
        .phase = 3 * random.uniform(),
        .width = 1.5F,
        .length = 2};
    gabor.colour = {1};
    std::ranges::copy(gabor.picture(kPlantedShape), filters.row(i).begin());
    scale(filters.row(i), (1 + 1.0 * i / kPlantedFilters) / norm(filters.row(i)));
  }
  return filters.transposed();
}

Record planted_record(const std::string& kind) {
  Matrix groups(kPlantedFilters, kPlantedFilters);
  for (int i = 0; i < kPlantedFilters; ++i) {
    groups(i, i) = 0.7F;
    groups((i + 7) % kPlantedFilters, i) = 0.2F;
    groups((i + kPlantedFilters - 7) % kPlantedFilters, i) = 0.1F;
  }
  Record record;
  if (kind == "bilinear") {
    record.matrices = {{"Phi", planted_filters()},
                       {"Psi", groups},
                       {"Theta", Matrix::identity(kPlantedFilters, kPlantedFilters)}};
    record.attributes.set("sigma", 0.1).set("prior", std::string("lognormal"));
    return record;
  }
  record.matrices = {{"C", planted_filters()},
                     {"P", groups},
                     {"W", Random(1, "means").normal_matrix(kPlantedShape.size(), 6, 0.2F)}};
  record.vectors = {{"bc", std::vector<float>(kPlantedFilters, 2)},
                    {"bm", std::vector<float>(6, -1)},
                    {"bv", std::vector<float>(kPlantedShape.size())}};
  record.attributes.set("sigma", 1.0);
  return record;
}

}  // namespace

Run planted_run(const std::string& kind) {
  const ModelPtr source = family("bilinear").load(planted_record("bilinear"));
  auto preprocess = std::make_shared<Preprocess>(Preprocess::identity(kPlantedShape.size()));
  preprocess->shape = kPlantedShape;
  preprocess->as_is = false;
  const Snapshot snapshot{.settings = default_settings(declarations(kind)),
                          .model = family(kind).load(planted_record(kind))};
  const RunPatches patches{.held_out = source->sample(100, 1), .training = source->sample(200, 2)};
  return {.name = "Planted",
          .latest = std::make_shared<Snapshot>(snapshot),
          .preprocess = preprocess,
          .patches = std::make_shared<RunPatches>(patches)};
}

}  // namespace patchscope::test
