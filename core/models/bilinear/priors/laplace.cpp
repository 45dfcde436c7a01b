#include <cmath>

#include "core/models/bilinear/priors/prior_parts.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// Independent d with p(d) ∝ exp(−|d / width|^exponent) and variance 2. An exponent of 1 is the
/// paper's Laplace prior.
class Laplace final : public Prior {
 public:
  static constexpr const char* kName = "laplace";

  explicit Laplace(float exponent)
      : exponent_(exponent),
        width_(std::sqrt(2 * std::tgamma(1.0 / exponent) / std::tgamma(3.0 / exponent))) {}

  std::string name() const override { return kName; }
  std::string title() const override {
    return exponent_ == 1 ? "Laplace d" : "generalised Gaussian d";
  }
  PriorTraits traits() const override { return {.is_signed = true}; }
  void store(Record& record) const override { record.attributes.set("exponent", exponent_); }

  Matrix draw(int size, int count, Random& random) const override {
    return draw_each(size, count, [&] {
      const float magnitude = width_ * std::pow(random.gamma(1 / exponent_), 1 / exponent_);
      return random.uniform() < 0.5F ? -magnitude : magnitude;
    });
  }

  PriorCurve curve() const override {
    return tabulate("d", -5, 5, [this, k = static_cast<double>(exponent_)](double d) {
      return k / (2 * width_ * std::tgamma(1 / k)) * std::exp(-std::pow(std::abs(d) / width_, k));
    });
  }

  std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const override {
    return std::make_unique<SeparableCoordinates>(energy(ScaleLink::sinh), exponent_ * exponent_,
                                                  std::move(information));
  }

  std::unique_ptr<ScaleCoordinates> direct_coordinates(int size) const override {
    return std::make_unique<SeparableCoordinates>(energy(ScaleLink::identity), size);
  }

  /// The most likely width is (exponent · mean |d|^exponent)^(1 / exponent).
  std::vector<float> log_scale_errors(const Matrix& d) const override {
    Matrix powers = d;
    log_magnitudes(powers.values());
    scale(powers.values(), exponent_);
    exponentiate(powers.values());
    std::vector<float> errors = log_row_means(powers);
    for (float& error : errors)
      error = (error + std::log(exponent_)) / exponent_ - std::log(width_);
    return errors;
  }

 private:
  ScaleEnergy energy(ScaleLink link) const {
    return {.link = link, .width = width_, .power = exponent_};
  }

  float exponent_;
  float width_;
};

}  // namespace

PriorType laplace_type() {
  const Setting exponent = shape_setting(
      "model.exponent", "Exponent", 0.4, 4,
      "p(d) falls as exp(−|d|^exponent). 1 is the paper's Laplace prior. A smaller exponent is "
      "sparser.",
      [](const Settings& settings) { return prior_has_setting(settings, "model.exponent"); });
  return {.name = Laplace::kName,
          .settings = {exponent},
          .load = [](const Record& record, int /*size*/) -> PriorPtr {
            return std::make_shared<Laplace>(read_shape(record, "exponent"));
          },
          .start = [](const Settings& settings, const PriorStart& /*start*/) -> PriorPtr {
            return std::make_shared<Laplace>(settings.number("model.exponent"));
          }};
}

}  // namespace patchscope::bilinear
