#include "core/models/ica/ica_learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/numeric/adam.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kChunkRows = 256;
constexpr int kMostParts = 16;
/// α is fitted to this many patches, which costs about L / 10,000 nats.
constexpr int kProbePatches = 4096;
/// FastICA has converged when no filter's cosine with its last value is further from 1.
constexpr float kFixedPointTolerance = 1e-6F;
constexpr int kFastIcaSteps = 400;
constexpr int kAdamSteps = 4000;

/// The sum of term(first, rows) over chunks of `count` rows, in an order that no thread affects.
Matrix sum_over_chunks(int count, const std::stop_token& stop,
                       const std::function<Matrix(int first, int rows)>& term) {
  const int chunks = (count + kChunkRows - 1) / kChunkRows;
  std::vector<Matrix> parts(std::min(chunks, kMostParts));
  const auto add = [](Matrix& sum, Matrix more) {
    if (!sum.empty()) add_scaled(more.values(), sum.values());
    sum = std::move(more);
  };
  parallel_for(std::ssize(parts), [&](int part, int /*worker*/) {
    for (int first = part * kChunkRows; first < count; first += std::ssize(parts) * kChunkRows) {
      if (stop.stop_requested()) throw Cancelled();
      add(parts[part], term(first, std::min(kChunkRows, count - first)));
    }
  });
  Matrix total;
  for (Matrix& part : parts) add(total, std::move(part));
  return total;
}

/// The orthogonal matrix nearest to `m`, by the Newton-Schulz iteration. Throws Diverged.
Matrix orthogonalised(Matrix m) {
  constexpr int kMostIterations = 100;
  constexpr double kLastGap = 1e-3;  // The next iteration squares it.
  for (int i = 0; i < kMostIterations; ++i) {
    Matrix excess = product(m, transpose(m));
    // The iteration converges only from singular values below √3.
    if (const double bound = norm(excess.values()); i == 0 && bound > 0) {
      for (Matrix* each : {&m, &excess, &excess}) scale(each->values(), 1 / std::sqrt(bound));
    }
    for (int k = 0; k < m.rows(); ++k) excess(k, k) -= 1;
    multiply(excess, Matrix(m), m, -0.5F, 1);
    if (norm(excess.values()) < kLastGap) return m;
  }
  throw Diverged("The filters became linearly dependent.");
}

class IcaLearner final : public Learner {
 public:
  IcaLearner(IcaLayout::Kind kind, const LearnerStart& start)
      : data_(start.data), seed_(start.seed), layout_{kind} {
    Matrix moments = sum_over_chunks(data_->rows(), {}, [&](int first, int rows) {
      const Operand chunk = Operand(*data_).row_range(first, rows);
      return product(transpose(chunk), chunk);
    });
    scale(moments.values(), 1.F / data_->rows());
    const std::optional<Matrix> root = cholesky(moments);
    const std::optional<Inverse> whitener = root ? invert(*root) : std::nullopt;
    if (!root || !whitener) {
      throw InputError(
          "ICA needs patches that vary in every direction. Set data.whitening to pca.");
    }
    whitener_ = whitener->matrix;
    rotation_ = start.model
                    ? orthogonalised(product(transpose(start.model->record().matrix("W")), *root))
                    : random_rotation();

    std::vector<int> rows(std::min(kProbePatches, data_->rows()));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i * data_->rows() / rows.size();
    probes_ = data_->select_rows(rows);
    IcaLearner::configure(start.settings);
  }

  int step(const Step& step, const std::stop_token& stop) override {
    const bool fixed_point = layout_.kind == IcaLayout::Kind::ica;
    Adam adam = adam_;
    Matrix next = orthogonalised(product(
        fixed_point ? fast_ica_update(stop) : gradient_update(step, adam, stop), rotation_));
    if (stop.stop_requested()) throw Cancelled();

    // For unit vectors, 1 − cosine is half the squared distance, which rounds far less.
    add_scaled(rotation_.values(), next.values(), -1);
    change_ = std::pow(std::ranges::max(row_norms(rotation_)), 2) / 2;
    finished_ = fixed_point && change_ < kFixedPointTolerance;
    rotation_ = std::move(next);
    adam_ = std::move(adam);
    return fixed_point ? data_->rows() : batch_size_;
  }

  void configure(const Settings& settings) override {
    if (layout_.kind == IcaLayout::Kind::isa) {
      layout_.subspace_size = settings.integer("model.subspace_size");
    } else if (layout_.kind == IcaLayout::Kind::tica) {
      layout_.radius = settings.integer("model.radius");
      layout_.columns = sheet_columns(settings.integer("model.sheet_columns"));
    }
    density_ = {.pooling = layout_.pooling(dimension()),
                .epsilon = static_cast<float>(settings.number("model.epsilon"))};
    if (layout_.kind == IcaLayout::Kind::ica) return;
    rate_ = settings.number("train.rate");
    batch_size_ = settings.integer("train.batch_size");
  }

  ModelPtr model() const override {
    Matrix w = filters();
    const float alpha = density_.fitted_alpha(product(w, transpose(probes_)));
    return std::make_shared<IcaModel>(layout_, std::move(w), alpha, density_.epsilon);
  }

  std::vector<Measure> measures() const override {
    const double degrees = std::acos(std::max(-1.F, 1 - change_)) * 180 / std::numbers::pi;
    return {{"largest-turn", "Largest turn of a filter (°)", degrees}};
  }

  std::vector<float> posterior_values() const override {
    constexpr int kPatchesPlotted = 256;
    const Operand few = Operand(probes_).row_range(0, std::min(kPatchesPlotted, probes_.rows()));
    const Matrix y = product(few, transpose(filters()));
    return {y.values().begin(), y.values().end()};
  }

  std::int64_t settling_steps() const override {
    return layout_.kind == IcaLayout::Kind::ica ? kFastIcaSteps : kAdamSteps;
  }
  bool finished() const override { return finished_; }

  Record state() const override {
    Record state{.matrices = {{"rotation", rotation_}}};
    if (!adam_.moments.empty()) state.matrices["adam"] = adam_.moments;
    state.attributes.set("finished", finished_);
    return state;
  }

  void restore(const Record& state) override {
    rotation_ = state.matrix("rotation", dimension(), dimension());
    adam_.moments = state.matrices.contains("adam") ? state.matrix("adam") : Matrix();
    finished_ = state.attributes.flag("finished");
  }

 private:
  int dimension() const { return data_->cols(); }
  Matrix filters() const { return product(rotation_, whitener_); }

  Matrix random_rotation() const {
    return orthogonalised(Random(seed_, "ica start").normal_matrix(dimension(), dimension()));
  }

  int sheet_columns(int asked) const {
    if (asked == 0) return IcaLayout::usual_columns(dimension());
    if (dimension() % asked == 0) return asked;
    throw InputError(
        fmt::format("model.sheet_columns should divide the {} components, and {} does not.",
                    dimension(), asked));
  }

  /// E[g(y) yᵀ] − diag E[g′(y)], for g = tanh.
  Matrix fast_ica_update(const std::stop_token& stop) const {
    const Matrix w = filters();
    Matrix update = sum_over_chunks(data_->rows(), stop, [&](int first, int rows) {
      const Matrix y = product(w, transpose(Operand(*data_).row_range(first, rows)));
      Matrix g = y;
      scale(g.values(), 2);
      logistic(g.values());
      add_scaled(g.values(), Matrix(g.rows(), rows, 1).values(), -1, 2);
      Matrix sum = product(g, transpose(y));
      for (int i = 0; i < sum.rows(); ++i) sum(i, i) -= rows - dot(g.row(i), g.row(i));
      return sum;
    });
    // The plain rule negates every sparse component's filter at each step.
    for (int i = 0; i < update.rows(); ++i) {
      scale(update.row(i), std::copysign(1.F / data_->rows(), update(i, i)));
    }
    return update;
  }

  /// I + E, where the antisymmetric E descends the sum of the groups' amplitudes.
  Matrix gradient_update(const Step& step, Adam& adam, const std::stop_token& stop) const {
    const Matrix w = filters();
    const Matrix slopes = sum_over_chunks(batch_size_, stop, [&](int first, int rows) {
      Random random(seed_, "ica batch", step.iteration, first);
      std::vector<int> chosen(rows);
      std::ranges::generate(chosen, [&] { return random.below(data_->rows()); });
      const Matrix y = product(w, transpose(data_->select_rows(chosen)));
      return product(density_.slopes(y, density_.amplitudes(y)), transpose(y));
    });
    Matrix update = slopes.transposed();
    add_scaled(update.values(), slopes.values(), -1.F / batch_size_, 1.F / batch_size_);
    adam.to_step(update.values(), rate_ * step.cooling);
    for (int i = 0; i < update.rows(); ++i) update(i, i) = 1;
    return update;
  }

  std::shared_ptr<const Matrix> data_;
  std::uint64_t seed_;
  IcaLayout layout_;
  PooledDensity density_;
  float rate_ = 0;
  int batch_size_ = 0;
  Matrix whitener_;  // The identity, unless the run does not whiten.
  Matrix probes_;

  Matrix rotation_;
  Adam adam_;
  float change_ = 0;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Learner> start_ica_learner(IcaLayout::Kind kind, const LearnerStart& start) {
  return std::make_unique<IcaLearner>(kind, start);
}

}  // namespace patchscope
