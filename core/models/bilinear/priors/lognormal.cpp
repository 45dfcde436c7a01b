#include "core/models/bilinear/priors/prior_parts.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// Independent log d ~ N(0, spread²).
class Lognormal final : public Prior {
 public:
  static constexpr const char* kName = "lognormal";

  explicit Lognormal(float spread) : spread_(spread) {}

  std::string name() const override { return kName; }
  std::string title() const override { return "log-normal d"; }
  PriorTraits traits() const override { return {.logarithmic = true}; }
  void store(Record& record) const override { record.attributes.set("spread", spread_); }

  Matrix draw(int size, int count, Random& random) const override {
    Matrix d = random.normal_matrix(size, count, spread_);
    exponentiate(d.values());
    return d;
  }

  PriorCurve curve() const override { return lognormal_curve({spread_}); }

  std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const override {
    const float precision = 1 / (spread_ * spread_);
    const ScaleEnergy energy{.precisions = std::vector(information.size(), precision)};
    return std::make_unique<SeparableCoordinates>(energy, precision, std::move(information));
  }

  std::vector<float> log_scale_errors(const Matrix& d) const override {
    return row_means(plotted_values(d));
  }

 private:
  float spread_;
};

}  // namespace

PriorType lognormal_type() {
  return {.name = Lognormal::kName,
          .settings = {spread_setting()},
          .load = [](const Record& record, int /*size*/) -> PriorPtr {
            return std::make_shared<Lognormal>(read_shape(record, "spread"));
          },
          .start = [](const Settings& settings, const PriorStart& /*start*/) -> PriorPtr {
            return std::make_shared<Lognormal>(settings.number("model.spread"));
          }};
}

}  // namespace patchscope::bilinear
