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

/// 2 Σα / L. At large radius r, the density falls as r to the power −L times this.
double tail_weight(const Matrix& alpha, int dimension) {
  return 2 * std::accumulate(alpha.data(), alpha.data() + alpha.size(), 0.0) / dimension;
}

/// Long filters fit the range of contrasts, but put cusps in the energy that make their directions
/// hard to learn. So only a fraction of each change in log length is applied, up to a limit.
void restrain_lengths(const Matrix& before, Matrix& filters) {
  constexpr double kFractionApplied = 0.15;
  constexpr float kLongest = 25;
  for (int j = 0; j < filters.rows(); ++j) {
    const double ratio = norm(before.row(j)) / std::max(norm(filters.row(j)), 1e-20);
    scale(filters.row(j), std::pow(ratio, 1 - kFractionApplied));
  }
  limit_lengths(filters, kLongest);
}

class StudentArchitecture final : public Architecture {
 public:
  explicit StudentArchitecture(const LearnerStart& start)
      : paper_(follows_paper(start.settings)),
        dimension_(start.data->cols()),
        filters_(start.model ? start.model->summary().size : start.settings.integer("model.size")),
        initial_tail_weight_(start.settings.number("model.tail_weight")) {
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
    constexpr int kDiagonalBoost = 3;
    constexpr double kInitialLength = 2;
    Matrix w = Random(seed, "student start").normal_matrix(filters_, dimension);
    if (filters_ < 2 * dimension) {
      for (int j = 0; j < dimension; ++j) w(j, j) += kDiagonalBoost * std::sqrt(dimension);
    }
    for (int j = 0; j < filters_; ++j) scale(w.row(j), kInitialLength / norm(w.row(j)));
    return {w, Matrix(filters_, 1, initial_tail_weight_ * dimension / (2 * filters_))};
  }

  std::shared_ptr<const UndirectedModel> model(Parameters parameters) const override {
    return std::make_shared<StudentModel>(std::move(parameters));
  }

  void constrain(int index, const Matrix& before, Matrix& array) const override {
    if (index == Student::kW) {
      if (!paper_) restrain_lengths(before, array);
      return;
    }
    // The model can be normalised only if 2 Σα / L > 1 and, when it is complete, every α > ½.
    constexpr double kLeastTailWeight = 1.01;
    constexpr float kLeastCompleteAlpha = 0.51F;
    constexpr float kLeastAlpha = 1e-3F;
    clip_below(array.values(), filters_ == dimension_ ? kLeastCompleteAlpha : kLeastAlpha);
    const double weight = tail_weight(array, dimension_);
    if (weight < kLeastTailWeight) scale(array.values(), kLeastTailWeight / weight);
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
  double initial_tail_weight_;
};

std::vector<Setting> student_settings() {
  std::vector<Setting> settings{
      {.key = "model.size",
       .label = "Filters",
       .symbol = "J",
       .initial = 400,
       .low = 0,
       .high = 4096,
       .help = "The number of filters, at least the data's dimension. 0 gives exactly that many: a "
               "complete model, whose likelihood is exact."},
      {.key = "model.tail_weight",
       .label = "Exponents",
       .symbol = "2Σα/L",
       .initial = 2.0,
       .low = 1.05,
       .high = 20,
       .logarithmic = true,
       .help = "The initial 2Σα/L, where α are the exponents. A change scales every α. The nearer "
               "to 1, the heavier the tails.",
       .section = Section::prior,
       .live = true}};
  std::ranges::move(learning_settings(/*leapfrog_steps=*/10), std::back_inserter(settings));
  add_part_settings("w", "W", settings);
  add_part_settings("alpha", "α", settings);
  return settings;
}

}  // namespace

std::vector<Family> student_families() {
  return {{"student", "Product of Student's t", student_settings(), StudentModel::load,
           [](const LearnerStart& start) {
             return start_undirected_learner(std::make_unique<StudentArchitecture>(start), start);
           }}};
}

}  // namespace patchscope
