#include "core/analysis/patch/stability.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kStepsEachWay = 8;
constexpr int kSteps = 2 * kStepsEachWay + 1;
constexpr double kDegreesAStep = 5;

/// `values` has a row for each step, and then one for each unrelated patch.
Stability::Curve correlation_curve(std::string symbol, Matrix values) {
  for (int step = 0; step < kSteps; ++step) {
    const std::span<float> row = values.row(step);
    for (int other = kSteps; other < values.rows(); ++other) {
      add_scaled(row, values.row(other), -1.0F / (values.rows() - kSteps));
    }
    const auto mean = static_cast<float>(std::accumulate(row.begin(), row.end(), 0.0) / row.size());
    for (float& value : row) value -= mean;
    scale(row, static_cast<float>(1 / std::max(norm(row), 1e-20)));
  }
  Stability::Curve curve{.symbol = std::move(symbol)};
  for (int step = 0; step < kSteps; ++step) {
    curve.correlation.push_back(dot(values.row(step), values.row(kStepsEachWay)));
  }
  return curve;
}

}  // namespace

Stability measure_stability(const Model& model, const Preprocess& preprocess,
                            const PatchPlace& place, Motion motion, const Matrix& others,
                            Encoding encoding, const Progress& progress) {
  Stability result{.motion = motion};
  const double pixels_a_step = preprocess.shape.width / 4.0 / kStepsEachWay;
  std::vector<Movement> movements;
  for (int step = -kStepsEachWay; step <= kStepsEachWay; ++step) {
    const auto amount = static_cast<float>(result.amounts.emplace_back(
        step * (motion == Motion::rotation ? kDegreesAStep : pixels_a_step)));
    movements.push_back({.right = motion == Motion::right ? amount : 0,
                         .down = motion == Motion::down ? amount : 0,
                         .degrees = motion == Motion::rotation ? amount : 0});
  }
  result.patches = place.moved(movements, preprocess);

  Matrix patches(kSteps + others.rows(), model.dimension());
  patches.set_block(0, 0, result.patches);
  patches.set_block(kSteps, 0, others);
  const Matrix codes = model.as<Encoder>().encode(patches, encoding, progress);
  for (const LatentBlock& block : model.as<Encoder>().latents()) {
    if (block.count < 2) continue;
    Matrix values = codes.block(0, block.first, codes.rows(), block.count);
    if (block.logarithmic) {
      for (float& value : values.values()) value = std::log(std::max(value, 1e-20F));
    }
    result.curves.push_back(correlation_curve(block.symbol, std::move(values)));
  }
  if (const std::vector<FilterBank> banks = model.banks(); !banks.empty()) {
    const FilterBank& bank = banks.front();
    const std::string symbol = bank.role == BankRole::basis ? "a" : bank.symbol + "ᵀx";
    Matrix activations = model.activations(0, patches);
    if (std::ranges::count(result.curves, symbol, &Stability::Curve::symbol) == 0) {
      result.curves.push_back(correlation_curve(symbol, activations));
    }
    for (float& value : activations.values()) value = std::abs(value);
    result.curves.push_back(correlation_curve("|" + symbol + "|", activations));
  }
  return result;
}

}  // namespace patchscope
