#include "core/models/student/student_family.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/models/student/student_model.h"
#include "core/models/undirected/learning_options.h"
#include "core/models/undirected/tile_math.h"
#include "core/models/undirected/undirected_learner.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// 2 Σα / L. Far out, the density falls as the radius to L times this power.
double tail_weight(const Matrix& alpha, int dimension) {
  return 2 * std::accumulate(alpha.data(), alpha.data() + alpha.size(), 0.0) / dimension;
}

/// Long filters fit the range of contrasts, but make cusps in which directions are hard to learn.
/// So they take only a part of each change of length, and stop at a limit.
void restrain_lengths(const Matrix& before, Matrix& filters) {
  constexpr double kShareTaken = 0.15;
  constexpr float kLongest = 25;
  for (int j = 0; j < filters.rows(); ++j) {
    const double back = norm(before.row(j)) / std::max(norm(filters.row(j)), 1e-20);
    scale(filters.row(j), std::pow(back, 1 - kShareTaken));
  }
  limit_lengths(filters, kLongest);
}

class StudentArchitecture final : public Architecture {
 public:
  explicit StudentArchitecture(const LearnerStart& start)
      : paper_(follows_paper(start.settings)),
        dimension_(start.data->cols()),
        filters_(start.model ? start.model->summary().size : start.settings.integer("model.size")),
        first_weight_(start.settings.number("model.tail_weight")) {
    if (filters_ == 0) filters_ = dimension_;
    if (filters_ < dimension_) {
      throw InputError(fmt::format(
          "A product of t needs a filter for each of the data's {0} dimensions, but model.size is "
          "{1}. Give at least {0}, or 0 for exactly that many.",
          dimension_, filters_));
    }
  }

  std::vector<ArrayRule> rules() const override {
    return {{"W", "w", 0.05F, 0.05F, Coordinates::filters},
            {"alpha", "alpha", 0.003F, 0.0005F, Coordinates::positive}};
  }

  Parameters initial(int dimension, std::uint64_t seed) const override {
    // With few filters, nearly orthogonal ones make sure that they span the space well.
    Matrix w = Random(seed, "student start").normal_matrix(filters_, dimension);
    if (filters_ < 2 * dimension) {
      for (int j = 0; j < dimension; ++j) w(j, j) += 3 * std::sqrt(dimension);
    }
    for (int j = 0; j < filters_; ++j) scale(w.row(j), 2 / norm(w.row(j)));
    return {w, Matrix(filters_, 1, first_weight_ * dimension / (2 * filters_))};
  }

  std::shared_ptr<const UndirectedModel> model(Parameters parameters) const override {
    return std::make_shared<StudentModel>(std::move(parameters));
  }

  void constrain(int index, const Matrix& before, Matrix& array) const override {
    if (index == Student::kW) {
      if (!paper_) restrain_lengths(before, array);
      return;
    }
    // Tails any heavier than these would leave the model with no density.
    constexpr double kLightest = 1.01;
    clip_below(array.values(), filters_ == dimension_ ? 0.51F : 1e-3F);
    const double weight = tail_weight(array, dimension_);
    if (weight < kLightest) scale(array.values(), kLightest / weight);
  }

  void steer(const Settings& before, const Settings& after, Parameters& parameters) const override {
    const double factor = after.number("model.tail_weight") / before.number("model.tail_weight");
    if (factor == 1) return;
    Matrix& alpha = parameters[Student::kAlpha];
    scale(alpha.values(), factor);
    constrain(Student::kAlpha, alpha, alpha);
  }

  std::vector<Measure> measures(const Parameters& parameters) const override {
    return {{"tail-weight", "2 Σα / L", tail_weight(parameters[Student::kAlpha], dimension_)}};
  }

 private:
  bool paper_;
  int dimension_;
  int filters_;
  double first_weight_;
};

std::vector<Setting> student_settings() {
  std::vector<Setting> settings{
      {.key = "model.size",
       .label = "Filters",
       .symbol = "J",
       .initial = 400,
       .low = 0,
       .high = 4096,
       .help = "At least as many as the data has dimensions. 0 gives exactly that many: a complete "
               "model, whose likelihood is exact."},
      {.key = "model.tail_weight",
       .label = "Exponents",
       .symbol = "2Σα/L",
       .initial = 2.0,
       .low = 1.05,
       .high = 20,
       .logarithmic = true,
       .help = "Where the exponents α start. A change scales them all by as much. The nearer to 1, "
               "the heavier the tails.",
       .section = Section::prior,
       .live = true}};
  std::ranges::move(learning_settings(/*leapfrog_steps=*/10), std::back_inserter(settings));
  add_part_settings("w", "W", settings);
  add_part_settings("alpha", "α", settings);
  return settings;
}

}  // namespace

Family student_family() {
  return {"student", "Product of Student's t", student_settings(), StudentModel::load,
          [](const LearnerStart& start) {
            return start_undirected_learner(std::make_unique<StudentArchitecture>(start), start);
          }};
}

}  // namespace patchscope
