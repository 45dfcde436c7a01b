#include <algorithm>
#include <cmath>

#include "core/models/bilinear/bilinear_diagram.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/inference.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

constexpr int kPsiGroups = 0;
constexpr int kThetaGroups = 1;

class BilinearModel final : public DirectedModel, public Groups, public Diagrammed {
 public:
  using DirectedModel::DirectedModel;

  std::string kind() const override { return "bilinear"; }
  Record record() const override { return to_record(parameters()); }

  Summary summary() const override {
    return {.title = "Bilinear, " + parameters().prior->title(),
            .equation = "x = Φ (Θc ⊙ Ψd) + σn",
            .citation =
                "Culpepper, Sohl-Dickstein and Olshausen (2011), Building a better "
                "probabilistic model of images by factorization, ICCV",
            .size = parameters().features()};
  }

  std::vector<Grouping> groupings() const override {
    const Parameters& model = parameters();
    std::vector<Grouping> result = {
        {.id = "psi",
         .symbol = "Ψ",
         .title = "Groups that switch on together",
         .meaning = std::ranges::min(model.psi.values()) < 0
                        ? "One d raises or lowers the amplitudes of all these features."
                        : "One d raises the amplitude of all these features.",
         .weights = model.psi.transposed()},
        {.id = "theta",
         .symbol = "ΘΘᵀ",
         .title = "Groups that agree in sign",
         .meaning = "These features' signs agree with the first one's, or oppose it.",
         .weights = correlations(model.theta),
         .depth = 5,
         .coupling = true}};
    if (!model.prior->omega()) return result;
    result.push_back(
        {.id = "omega",
         .symbol = "Ω",
         .title = "Groups whose amplitudes vary together",
         .meaning = "These features grow with the first one, beyond the patch's overall contrast.",
         .weights = amplitude_correlations(model.psi, *model.prior),
         .coupling = true});
    return result;
  }

  ModelPtr uncoupled(int grouping) const override {
    if (grouping != kThetaGroups) return nullptr;
    Parameters model = parameters();
    model.theta = Matrix::identity(model.features(), model.features());
    scale_rows(model.theta, row_norms(parameters().theta));
    return make_bilinear_model(std::move(model));
  }

  std::vector<LatentBlock> latents() const override {
    const Parameters& model = parameters();
    LatentBlock d{"d", "Which groups are active", model.c_size(), model.d_size(), 0, 5};
    if (model.prior->traits().is_signed) d.low = -5;
    if (model.prior->traits().logarithmic) {
      d.logarithmic = true;
      d.low = 0.02F;
      d.high = 50;
    }
    return {{"c", "The features' relative amplitudes and signs", 0, model.c_size(), -4, 4}, d};
  }

  Matrix encode(const Matrix& data, Encoding encoding, const Progress& progress) const override {
    return encoding == Encoding::mode ? posterior_modes(parameters(), data, progress)
                                      : posterior_means(parameters(), data, progress);
  }

  Matrix decode(const Matrix& codes, const Matrix& /*data*/) const override {
    return product(transpose(coefficients(parameters(), split(codes))),
                   transpose(parameters().phi));
  }

  Matrix sample_codes(int count, std::uint64_t seed) const override {
    return stacked(draw_latents(parameters(), count, seed)).transposed();
  }

  Matrix contributions(int grouping, const Matrix& code, const Matrix& patch) const override {
    if (grouping != kPsiGroups) return Groups::contributions(grouping, code, patch);
    const Latents latents = split(code);
    Matrix parts = parameters().psi;
    scale_rows(parts, product(parameters().theta, latents.c).values());
    scale_columns(parts, latents.d.values());
    return product(transpose(parts), transpose(parameters().phi));
  }

  Matrix sample_group(int grouping, int group, int count, std::uint64_t seed,
                      const Progress& progress) const override {
    if (grouping != kPsiGroups) return Groups::sample_group(grouping, group, count, seed, progress);
    // The group's d is raised until it carries most of the variance.
    const Parameters& model = parameters();
    Latents latents = draw_latents(model, count, seed);
    std::vector<float> gains = row_norms(model.theta);
    const std::vector<float> lengths = column_norms(model.phi);
    std::ranges::transform(gains, lengths, gains.begin(), std::multiplies{});
    Matrix weighted = model.psi;
    scale_rows(weighted, gains);
    const float reach = std::max(column_norms(weighted).at(group), 1e-12F);
    const std::vector<float> contrast = column_norms(product(weighted, latents.d));
    for (int i = 0; i < count; ++i) latents.d(group, i) = 3 * contrast[i] / reach;
    return draw_patches(model, latents, seed).transposed();
  }

  Diagram diagram(const Matrix& x, const Matrix& code) const override {
    return bilinear_diagram(parameters(), split(code), x);
  }

 private:
  Latents split(const Matrix& codes) const {
    const Matrix columns = codes.transposed();
    const int c_size = parameters().c_size();
    return {columns.row_range(0, c_size), columns.row_range(c_size, parameters().d_size())};
  }
};

}  // namespace

ModelPtr make_bilinear_model(Parameters parameters) {
  return std::make_shared<BilinearModel>(std::move(parameters));
}

}  // namespace patchscope::bilinear
