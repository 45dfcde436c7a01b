#include <cmath>

#include "core/models/bilinear/priors/prior_parts.h"

namespace patchscope::bilinear {
namespace {

/// Independent d ~ Gamma(shape) with mean 1. A shape of 1 is the paper's exponential prior.
class Exponential final : public Prior {
 public:
  static constexpr const char* kName = "exponential";

  explicit Exponential(float shape) : shape_(shape) {}

  std::string name() const override { return kName; }
  std::string title() const override { return shape_ == 1 ? "exponential d" : "gamma d"; }
  PriorTraits traits() const override { return {.equal_groups = true}; }
  void store(Record& record) const override { record.attributes.set("gamma_shape", shape_); }

  Matrix draw(int size, int count, Random& random) const override {
    return draw_each(size, count, [&] { return random.gamma(shape_) / shape_; });
  }

  PriorCurve curve() const override {
    // A shape below 1 has a pole at 0.
    return tabulate("d", 0.025, 5, [k = static_cast<double>(shape_)](double d) {
      return std::pow(k * d, k) * std::exp(-k * d) / (d * std::tgamma(k));
    });
  }

  std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const override {
    return std::make_unique<SeparableCoordinates>(ScaleEnergy{.linear = shape_, .pull = shape_},
                                                  shape_, std::move(information));
  }

  std::unique_ptr<ScaleCoordinates> direct_coordinates(int size) const override {
    if (shape_ != 1) return Prior::direct_coordinates(size);
    return std::make_unique<SeparableCoordinates>(
        ScaleEnergy{.link = ScaleLink::folded, .power = 1}, size);
  }

  std::vector<float> log_scale_errors(const Matrix& d) const override { return log_row_means(d); }

 private:
  float shape_;
};

}  // namespace

PriorType exponential_type() {
  const Setting shape = shape_setting(
      "model.gamma_shape", "Gamma shape", 0.2, 20,
      "1 is the paper's exponential prior. A smaller shape is sparser.",
      [](const Settings& settings) { return prior_has_setting(settings, "model.gamma_shape"); });
  return {.name = Exponential::kName,
          .settings = {shape},
          .load = [](const Record& record, int /*size*/) -> PriorPtr {
            return std::make_shared<Exponential>(read_shape(record, "gamma_shape"));
          },
          .start = [](const Settings& settings, const PriorStart& /*start*/) -> PriorPtr {
            return std::make_shared<Exponential>(settings.number("model.gamma_shape"));
          }};
}

}  // namespace patchscope::bilinear
