#include <cmath>

#include "core/models/bilinear/priors/prior_parts.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// Independent d with p(d) = d exp(−d²/2).
class Rayleigh final : public Prior {
 public:
  std::string name() const override { return "rayleigh"; }
  std::string title() const override { return "Rayleigh d"; }
  PriorTraits traits() const override { return {}; }
  void store(Record& /*record*/) const override {}

  Matrix draw(int size, int count, Random& random) const override {
    return draw_each(size, count, [&] { return std::sqrt(-2 * std::log(random.uniform())); });
  }

  /// The linear model shows its coefficients a = c · d.
  PriorCurve curve() const override {
    return tabulate("a", -5, 5, [](double a) { return std::exp(-std::abs(a)) / 2; });
  }

  std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const override {
    // The curvature of the energy in log d, at its minimum.
    constexpr float kPrecision = 4;
    return std::make_unique<SeparableCoordinates>(ScaleEnergy{.square = 1, .pull = 2}, kPrecision,
                                                  std::move(information));
  }

  std::vector<float> log_scale_errors(const Matrix& d) const override {
    std::vector<float> errors = row_norms(d);
    for (float& error : errors) error = std::log(error / std::sqrt(2.F * d.cols()));
    return errors;
  }
};

}  // namespace

PriorPtr rayleigh_prior() { return std::make_shared<Rayleigh>(); }

}  // namespace patchscope::bilinear
