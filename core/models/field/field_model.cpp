#include "core/models/field/field_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/data/size_limits.h"
#include "core/models/capabilities.h"
#include "core/models/diagram.h"
#include "core/models/field/dynamics.h"
#include "core/models/field/fourier.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope::field {
namespace {

enum Bank { kMeanBank, kCovarianceBank };

/// What a chain holds at its peak for each value of its torus, with the picture that it gives.
constexpr double kFloatsForEachValue = 18;
/// Model::sample() cuts its crops from samples with this many a side, which share one margin.
constexpr int kCropsAcross = 4;

class FieldModel : public ImageModel, public Groups, public Diagrammed {
 public:
  explicit FieldModel(Parameters parameters) : p_(std::move(parameters)) {}

  std::string kind() const override { return kKind; }
  int dimension() const override { return p_.crop.size(); }
  Record record() const override { return p_.record(); }

  Summary summary() const override {
    return {kTitle, "F(x) = ½xᵀAx − Σ softplus(W∗x + bᵐ) − Σ softplus(bᶜ − ½P(C∗x)²)",
            "After Ranzato, Mnih and Hinton 2010", p_.filters.rows()};
  }

  std::vector<FilterBank> banks() const override {
    return {{"w", "W", "Mean filters", BankRole::filter, filters_of(kMeanBank), 0, p_.window()},
            {"c", "C", "Covariance filters", BankRole::filter, filters_of(kCovarianceBank), 0,
             p_.window()}};
  }

  std::vector<Grouping> groupings() const override {
    constexpr int kMembersShown = 3;
    return {{.id = "p",
             .symbol = "P",
             .title = "Pools",
             .meaning = "A covariance unit turns off where any of these filters responds strongly.",
             .bank = kCovarianceBank,
             .weights = p_.pools,
             .depth = kMembersShown}};
  }

  /// At the middle of each crop.
  Matrix activations(int bank, const Matrix& data) const override {
    const int run = p_.side * p_.crop.channels;
    const int top = (p_.crop.height - p_.side) / 2;
    const int left = (p_.crop.width - p_.side) / 2;
    Matrix windows(data.rows(), p_.window().size());
    for (int y = 0; y < p_.side; ++y) {
      const int first = ((top + y) * p_.crop.width + left) * p_.crop.channels;
      windows.set_block(0, y * run, data.block(0, first, data.rows(), run));
    }
    return product(windows, transpose(filters_of(bank)));
  }

  Matrix sample(int count, std::uint64_t seed, const Progress& progress) const override {
    constexpr int kAtOnce = kCropsAcross * kCropsAcross;
    Matrix crops(count, dimension());
    for (int first = 0; first < count; first += kAtOnce) {
      const int some = std::min(kAtOnce, count - first);
      const Progress part = progress.part(1.0 * first / count, 1.0 * (first + some) / count);
      crops.set_block(first, 0, crops_of_one_sample(some, kCropsAcross, seed, first, part));
    }
    return crops;
  }

  /// The crops of one sample whose middles drive the group most.
  Matrix sample_group(int grouping, int group, int count, std::uint64_t seed,
                      const Progress& progress) const override {
    constexpr int kCandidatesEach = 30;
    const Matrix candidates =
        crops_of_one_sample(count * kCandidatesEach, kCropsAcross - 1, seed, 0, progress);
    const Matrix activity = group_activity(grouping, candidates);
    std::vector<int> order(candidates.rows());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](int i) { return activity(i, group); });
    return candidates.select_rows(std::span(order).first(count));
  }

  Diagram diagram(const Matrix& patch, const Matrix& /*code*/) const override {
    using Kind = DiagramNode::Kind;
    Matrix means = activations(kMeanBank, patch);
    add_scaled(means.values(), p_.mean_bias);
    logistic(means.values());
    Matrix squares = activations(kCovarianceBank, patch);
    multiply_values(squares.values(), squares.values());
    Matrix gates = product(squares, transpose(p_.pools));
    add_scaled(gates.values(), p_.covariance_bias, 1, -0.5F);
    logistic(gates.values());
    return {
        {"x", "A crop of the image. The model itself has no size.", Kind::patch, patch, 0, 1},
        {"A",
         "The Gaussian part, which looks after the power spectrum. This is the log of the power "
         "that it allows, with frequency zero in the middle.",
         Kind::weights,
         log_power(),
         1,
         0,
         {0}},
        {"W",
         "Mean filters: the patterns that are favoured wherever a unit is on.",
         Kind::bank,
         filters_of(kMeanBank),
         1,
         1,
         {0},
         BankRole::filter,
         p_.window()},
        {"hᵐ",
         "The probability of each mean unit at the middle of the crop.",
         Kind::vector,
         means,
         2,
         1,
         {2}},
        {"C",
         "Covariance filters: the patterns that are held down wherever a unit is on.",
         Kind::bank,
         filters_of(kCovarianceBank),
         1,
         2,
         {0},
         BankRole::filter,
         p_.window()},
        {"P",
         "Pools: the weight of each filter’s squared response in each covariance unit.",
         Kind::weights,
         p_.pools,
         2,
         2,
         {4}},
        {"hᶜ",
         "The probability of each covariance unit at the middle of the crop.",
         Kind::vector,
         gates,
         3,
         2,
         {5}}};
  }

  PatchShape crop_shape() const override { return p_.crop; }

  void require_size(int height, int width) const override {
    if (std::min(height, width) < p_.side) {
      throw InputError(fmt::format(
          "An image of {} × {} pixels is smaller than the model's filters, which are {} × {}.",
          width, height, p_.side, p_.side));
    }
    const double values = p_.crop.channels * (height + 2.0 * margin()) * (width + 2.0 * margin());
    check_memory(sizeof(float) * kFloatsForEachValue * values,
                 fmt::format("Sampling {} × {} pixels", width, height));
  }

  double energy(const ImageChain& chain, Matrix& gradient) const override {
    return energy_at(p_, chain, gradient);
  }

  ImageChain start_sample(const Canvas& canvas, std::uint64_t seed,
                          std::int64_t item) const override {
    require_size(canvas.height, canvas.width);
    const PatchShape shown{canvas.height, canvas.width, p_.crop.channels};
    return new_chain(p_, shown, canvas.wraps ? shown : torus_around(shown, margin()), seed, item);
  }

  ImageChain start_filling(const Image& holed, std::uint64_t seed, std::int64_t item,
                           const Progress& progress) const override {
    require_size(holed.height, holed.width);
    const PatchShape torus = torus_around(holed.shape(), margin());
    ImageChain chain{.shown = holed.shape(),
                     .torus = torus,
                     .seamless = !is_regular(p_),
                     .position = Matrix(torus.channels, torus.height * torus.width),
                     .seed = seed,
                     .item = item};
    chain.free.assign(chain.position.cols(), 1);
    for (int y = 0; y < holed.height; ++y) {
      for (int x = 0; x < holed.width; ++x) {
        const auto pixel = std::span(holed.pixels).subspan(holed.offset(y, x), holed.channels);
        if (std::ranges::any_of(pixel, [](float value) { return std::isnan(value); })) continue;
        chain.free[chain.place(y, x)] = 0;
        for (int c = 0; c < holed.channels; ++c) chain.position(c, chain.place(y, x)) = pixel[c];
      }
    }
    start_from_gaussian(p_, chain, progress);
    return chain;
  }

  void advance(ImageChain& chain, int steps, float temperature,
               const Progress& progress) const override {
    advance_chain(p_, chain, steps, temperature, progress);
  }

  int chain_length() const override { return kChainLength; }

 private:
  Matrix filters_of(int bank) const {
    return bank == kMeanBank ? p_.filters.row_range(0, p_.mean_units())
                             : p_.filters.row_range(p_.mean_units(), p_.pools.cols());
  }

  /// Every window that touches a picture lies within this margin.
  int margin() const { return p_.side; }

  /// −log A for the first channel, about its mean.
  Matrix log_power() const {
    constexpr int kCells = 63;
    const int lags = 2 * p_.reach + 1;
    const Matrix spectrum = spectrum_of(p_.cepstrum.row(0), {lags, lags}, {kCells, kCells});
    const float mean = p_.cepstrum(0, p_.cepstrum.cols() / 2);
    Matrix centred(kCells, kCells);
    for (int y = 0; y < kCells; ++y) {
      for (int x = 0; x < kCells; ++x) {
        centred((y + kCells / 2) % kCells, (x + kCells / 2) % kCells) = mean - spectrum(y, x);
      }
    }
    return centred;
  }

  Parameters p_;
};

}  // namespace

ModelPtr make_model(Parameters parameters) {
  return std::make_shared<FieldModel>(std::move(parameters));
}

}  // namespace patchscope::field
