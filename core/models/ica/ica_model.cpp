#include "core/models/ica/ica_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

struct IcaVariant {
  const char* kind;
  const char* title;
  const char* equation;
  const char* citation;
};

constexpr std::array<IcaVariant, 3> kIcaVariants = {{
    {"ica", "Independent component analysis", "p(x) ∝ exp(−α Σᵢ √(ε + (wᵢ·x)²))", "Hyvärinen 1999"},
    {"isa", "Independent subspace analysis", "p(x) ∝ exp(−α Σⱼ √(ε + Σᵢ Hⱼᵢ (wᵢ·x)²))",
     "Hyvärinen and Hoyer 2000"},
    {"tica", "Topographic ICA", "p(x) ∝ exp(−α Σⱼ √(ε + Σᵢ Hⱼᵢ (wᵢ·x)²))",
     "Hyvärinen, Hoyer and Inki 2001"},
}};

const IcaVariant& variant_of(IcaLayout::Kind kind) {
  return kIcaVariants.at(static_cast<std::size_t>(kind));
}

class IcaEnergy final : public Energy {
 public:
  IcaEnergy(const Matrix& filters, const PooledDensity& density)
      : filters_(filters), density_(density) {}

  int dimension() const override { return filters_.cols(); }

  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    Tile y = make_tile(dimension());
    multiply_tile(filters_, position.data(), y.data());
    const Matrix amplitudes = density_.amplitudes(y);
    multiply_tile(transpose(filters_), density_.slopes(y, amplitudes).data(), gradient.data());
    scale(gradient.values(), density_.alpha);
    if (!energy) return;
    multiply_tile(Matrix(1, amplitudes.rows(), density_.alpha), amplitudes.data(), energy->data());
  }

 private:
  const Matrix& filters_;
  const PooledDensity& density_;
};

}  // namespace

int IcaLayout::usual_columns(int dimension) {
  int rows = static_cast<int>(std::sqrt(dimension));
  while (dimension % rows != 0) --rows;
  return dimension / rows;
}

Matrix IcaLayout::pooling(int dimension) const {
  return kind == Kind::tica ? PooledDensity::neighbourhoods(dimension, columns, radius)
                            : PooledDensity::subspaces(dimension, subspace_size);
}

std::string IcaModel::name_of(IcaLayout::Kind kind) { return variant_of(kind).kind; }
std::string IcaModel::title_of(IcaLayout::Kind kind) { return variant_of(kind).title; }

IcaModel::IcaModel(const IcaLayout& layout, Matrix filters, float alpha, float epsilon)
    : layout_(layout),
      filters_(std::move(filters)),
      density_{layout.pooling(filters_.rows()), alpha, epsilon} {
  const std::optional<Inverse> inverse = invert(filters_);
  if (!inverse) throw InputError("The filters W do not span the space, so there is no density.");
  basis_ = inverse->matrix.transposed();
  log_determinant_ = inverse->log_determinant;
}

std::shared_ptr<const IcaModel> IcaModel::load(IcaLayout::Kind kind, const Record& record) {
  constexpr double kMostCount = 4096;
  const int size = record.matrix("W").rows();
  if (size == 0) throw InputError("W is empty.");
  IcaLayout layout{kind};
  if (kind == IcaLayout::Kind::isa) {
    layout.subspace_size = record.number("subspace_size", 1, kMostCount);
  } else if (kind == IcaLayout::Kind::tica) {
    layout.columns = record.number("sheet_columns", 1, size);
    layout.radius = record.number("radius", 0, kMostCount);
    if (size % layout.columns != 0) {
      throw InputError(fmt::format("sheet_columns should divide the {} filters.", size));
    }
  }
  return std::make_shared<IcaModel>(layout, record.matrix("W", size, size).transposed(),
                                    record.number("alpha", 1e-6, 1e6),
                                    record.number("epsilon", 1e-8, 1e6));
}

Record IcaModel::record() const {
  Record record{.matrices = {{"W", filters_.transposed()}}};
  record.attributes.set("alpha", density_.alpha).set("epsilon", density_.epsilon);
  if (layout_.kind == IcaLayout::Kind::isa) {
    record.attributes.set("subspace_size", layout_.subspace_size);
  } else if (layout_.kind == IcaLayout::Kind::tica) {
    record.attributes.set("sheet_columns", layout_.columns).set("radius", layout_.radius);
  }
  return record;
}

Summary IcaModel::summary() const {
  const IcaVariant& variant = variant_of(layout_.kind);
  return {variant.title, variant.equation, variant.citation, dimension()};
}

std::vector<FilterBank> IcaModel::banks() const {
  return {{"a", "A", "Basis functions", BankRole::basis, basis_, layout_.columns}};
}

std::vector<Grouping> IcaModel::groupings() const {
  constexpr int kMostMembersShown = 9;
  if (!pools()) return {};
  const int members = std::ranges::count(density_.pooling.row(0), 1.F);
  return {{.id = "h",
           .symbol = "H",
           .title = layout_.kind == IcaLayout::Kind::isa ? "Subspaces" : "Neighbourhoods",
           .meaning = "The energies of these features are added up, as in a complex cell.",
           .weights = density_.pooling,
           .depth = std::min(members, kMostMembersShown)}};
}

std::optional<PriorCurve> IcaModel::prior_curve() const {
  constexpr int kEachSide = 100;
  constexpr double kSpacing = 0.05;
  PriorCurve curve{.variable = "Filter response"};
  const double alpha = density_.alpha;
  const PooledDensity single{Matrix(1, 1, 1), density_.alpha, density_.epsilon};
  const double log_normaliser = single.exact_log_normaliser().value_or(0);
  for (int i = -kEachSide; i <= kEachSide; ++i) {
    const double y = curve.x.emplace_back(i * kSpacing);
    if (pools()) continue;
    curve.density.push_back(
        std::exp(-alpha * std::sqrt(density_.epsilon + y * y) - log_normaliser));
  }
  return curve;
}

Matrix IcaModel::activations(int /*bank*/, const Matrix& data) const {
  return product(data, transpose(filters_));
}

Matrix IcaModel::sample(int count, std::uint64_t seed, const Progress& progress) const {
  Matrix samples(count, dimension());
  parallel_for(tile_count(count), [&](int tile, int /*worker*/) {
    progress.report(static_cast<double>(tile) / tile_count(count));
    Random random(seed, "ica sample", 0, tile);
    store_tile(product(transpose(basis_), density_.draw(random)), tile * kLanes, samples);
  });
  return samples;
}

Estimate IcaModel::scored(const Matrix& data, double log_normaliser,
                          const Progress& progress) const {
  Estimate estimate{.per_item = std::vector<double>(data.rows()), .method = "closed form"};
  parallel_for(tile_count(data.rows()), [&](int tile, int /*worker*/) {
    progress.check();
    Chains patches(dimension());
    const int rows = load_tile(data, tile * kLanes, patches.position);
    patches.refresh(*joint_energy());
    for (int lane = 0; lane < rows; ++lane) {
      estimate.per_item[tile * kLanes + lane] =
          log_determinant_ - log_normaliser - patches.energy[lane];
    }
  });
  return estimate;
}

Estimate IcaModel::annealed(const Matrix& data, const Annealing& annealing, Direction direction,
                            const Progress& progress) const {
  constexpr double kTemperaturesPerEffort = 40;
  const int temperatures =
      std::max(10, static_cast<int>(kTemperaturesPerEffort * annealing.effort));
  const bool forward = direction == Direction::forward;
  Random random(annealing.seed, "ica annealing", temperatures, forward);
  LogWeights weights =
      annealed_log_normalisers(density_, temperatures, direction, random, progress);
  // The forward chains estimate Z without bias, and the reverse ones 1 / Z.
  const double sign = forward ? 1 : -1;
  for (double& weight : weights) weight *= sign;
  const double largest = std::ranges::max(weights);
  for (double& weight : weights) weight = std::exp(weight - largest);
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);

  Estimate estimate = scored(data, sign * (largest + std::log(sum / kLanes)), progress);
  estimate.bias = forward ? Bias::overstates : Bias::understates;
  estimate.chains = kLanes;
  estimate.effective_sample_size = sum * sum / squares;
  estimate.estimator_error = std::sqrt(std::max(0.0, squares / (sum * sum) - 1.0 / kLanes));
  estimate.method = fmt::format("annealing {} a Gaussian, {} temperatures",
                                forward ? "from" : "back to", temperatures);
  return estimate;
}

Estimate IcaModel::log_likelihood(const Matrix& data, const Annealing& annealing,
                                  const Progress& progress) const {
  if (const auto exact = density_.exact_log_normaliser()) return scored(data, *exact, progress);
  return annealed(data, annealing, Direction::forward, progress);
}

std::optional<Estimate> IcaModel::cross_check(const Matrix& data, const Annealing& annealing,
                                              const Progress& progress) const {
  return annealed(data, annealing, Direction::reverse, progress);
}

std::unique_ptr<Energy> IcaModel::joint_energy() const {
  return std::make_unique<IcaEnergy>(filters_, density_);
}

std::vector<LatentBlock> IcaModel::latents() const {
  std::vector<LatentBlock> blocks{{"y", "The features’ coefficients", 0, dimension(), -6, 6}};
  if (pools()) {
    blocks.push_back({"s", "The groups’ amplitudes", dimension(), density_.pooling.rows(), 0, 10});
  }
  return blocks;
}

Matrix IcaModel::encode(const Matrix& data, Encoding /*encoding*/,
                        const Progress& /*progress*/) const {
  Matrix y = activations(0, data);
  if (!pools()) return y;
  Matrix codes(data.rows(), dimension() + density_.pooling.rows());
  codes.set_block(0, 0, y);
  codes.set_block(0, dimension(), density_.amplitudes(y.transposed()).transposed());
  return codes;
}

Matrix IcaModel::decode(const Matrix& codes, const Matrix& /*data*/) const {
  return product(codes.block(0, 0, codes.rows(), dimension()), basis_);
}

}  // namespace patchscope
