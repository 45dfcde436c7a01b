#include "core/models/bilinear/priors/log_covariance.h"
#include "core/models/bilinear/priors/prior_parts.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// log d ~ N(0, ΩΩᵀ), the paper's best prior.
class Correlated final : public Prior {
 public:
  static constexpr const char* kName = "correlated-lognormal";

  explicit Correlated(LogCovariance covariance) : covariance_(std::move(covariance)) {}

  std::string name() const override { return kName; }
  std::string title() const override { return "correlated log-normal d"; }
  PriorTraits traits() const override { return {.logarithmic = true, .models_contrast = true}; }
  void store(Record& record) const override { record.matrices["Omega"] = covariance_.omega; }

  Matrix draw(int size, int count, Random& random) const override {
    Matrix d = product(covariance_.omega, random.normal_matrix(size, count));
    exponentiate(d.values());
    return d;
  }

  PriorCurve curve() const override { return lognormal_curve(row_norms(covariance_.omega)); }

  std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const override {
    return std::make_unique<CorrelatedCoordinates>(covariance_.omega, information);
  }

  std::vector<float> log_scale_errors(const Matrix& d) const override {
    return row_means(plotted_values(d));
  }

  float learning_rate() const override { return covariance_.learning_rate; }

  PriorPtr updated(const Matrix& d, float fraction) const override {
    return std::make_shared<Correlated>(covariance_.updated(plotted_values(d), fraction));
  }

  std::optional<Matrix> omega() const override { return covariance_.omega; }

 private:
  LogCovariance covariance_;
};

}  // namespace

PriorType correlated_type() {
  return {.name = Correlated::kName,
          .settings = LogCovariance::settings(),
          .arrays = {"Omega"},
          .load = [](const Record& record, int size) -> PriorPtr {
            return std::make_shared<Correlated>(LogCovariance::load(record, size));
          },
          .start = [](const Settings& settings, const PriorStart& start) -> PriorPtr {
            return std::make_shared<Correlated>(LogCovariance::start(settings, start));
          }};
}

}  // namespace patchscope::bilinear
