#include "core/models/mixture/mixture_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/categorical.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

std::shared_ptr<const MixtureModel> MixtureModel::load(const MixtureVariant& variant,
                                                       const Record& record) {
  ScaleMixture mixture{.mean = record.vector("mean"), .scales{1, 1, 1}, .weights{1, 1, 1}};
  if (variant.has_scales) {
    mixture.scales = record.matrix("scales", variant.has_components ? Record::kAny : 1);
    mixture.weights = record.matrix("weights", mixture.scales.rows(), mixture.scales.cols());
  }
  if (mixture.mean.empty() || mixture.scales.empty()) throw InputError("The mixture is empty.");
  if (std::ranges::min(mixture.scales.values()) <= 0) throw InputError("scales must be above 0.");
  const std::span<const float> weights = mixture.weights.values();
  if (std::ranges::min(weights) < 0 ||
      std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) > 1e-3) {
    throw InputError("weights must not be negative, and must add up to 1.");
  }
  const int size = mixture.dimension();
  const Matrix& stack = record.matrix("covariance", mixture.scales.rows() * size, size);
  for (int first = 0; first < stack.rows(); first += size) {
    mixture.components.emplace_back(stack.row_range(first, size));
  }
  return std::make_shared<MixtureModel>(variant, std::move(mixture));
}

Record MixtureModel::record() const {
  Record record;
  record.vectors["mean"] = mixture_.mean;
  Matrix stack(component_count() * dimension(), dimension());
  for (int k = 0; k < component_count(); ++k) {
    stack.set_block(k * dimension(), 0, mixture_.components[k].covariance);
  }
  record.matrices["covariance"] = std::move(stack);
  if (variant_.has_scales) {
    record.matrices["scales"] = mixture_.scales;
    record.matrices["weights"] = mixture_.weights;
  }
  return record;
}

Summary MixtureModel::summary() const {
  if (!variant_.has_scales) return {variant_.title, "p(x) = N(x; μ, Σ)", "", 1};
  const std::string citation = "Wainwright and Simoncelli 2000";
  if (!variant_.has_components) return {variant_.title, "p(x) = ∑ₛ πₛ N(x; μ, τₛΣ)", citation, 1};
  return {fmt::format("Mixture of {} Gaussian scale mixtures", component_count()),
          "p(x) = ∑ₖ ∑ₛ πₖₛ N(x; μ, τₖₛΣₖ)", citation, component_count()};
}

int MixtureModel::axes_each() const {
  constexpr int kAxesShown = 8;
  return component_count() == 1 ? dimension() : std::min(dimension(), kAxesShown);
}

const Matrix& MixtureModel::axes() const {
  std::call_once(axes_found_, [this] {
    axes_ = Matrix(component_count() * axes_each(), dimension());
    for (int k = 0; k < component_count(); ++k) {
      const Eigensystem system = symmetric_eigensystem(mixture_.components[k].covariance);
      for (int i = 0; i < axes_each(); ++i) {
        add_scaled(axes_.row(k * axes_each() + i), system.vectors.row(i),
                   static_cast<float>(std::sqrt(std::max(system.values[i], 0.0))));
      }
    }
  });
  return axes_;
}

std::vector<FilterBank> MixtureModel::banks() const {
  return {{"axes", "Σ", "Principal axes", BankRole::basis, axes()}};
}

std::vector<Grouping> MixtureModel::groupings() const {
  if (component_count() == 1) return {};
  Matrix weights(component_count(), axes().rows());
  const std::vector<float> lengths = row_norms(axes());
  for (int i = 0; i < weights.cols(); ++i) weights(i / axes_each(), i) = lengths[i];
  return {{.id = "components",
           .symbol = "k",
           .title = "Components",
           .meaning = "The directions in which the patches of one component vary most.",
           .weights = std::move(weights),
           .depth = axes_each()}};
}

Diagram MixtureModel::diagram(const Matrix& patch, const Matrix& code) const {
  using Kind = DiagramNode::Kind;
  Diagram nodes{{"Σ", "A covariance, shown by the patterns along which patches vary most.",
                 Kind::bank, axes()},
                {.symbol = "x",
                 .meaning = variant_.has_scales
                                ? "The patch: Gaussian, with its covariance scaled by a random τ."
                                : "The patch: Gaussian, with mean μ and covariance Σ.",
                 .kind = Kind::patch,
                 .values = patch,
                 .column = 1,
                 .inputs = {0}}};
  if (component_count() == 1) return nodes;
  nodes.front().inputs = {2};
  nodes.push_back(
      {.symbol = "π",
       .meaning =
           "Picks a component, each with its own Σ. The bars show which may have made this patch.",
       .values = Matrix(1, component_count(), code.row(0).subspan(dimension())),
       .column = -1});
  return nodes;
}

Matrix MixtureModel::draw(const Matrix& weights, int count, std::uint64_t seed,
                          const Progress& progress) const {
  Matrix samples(count, dimension());
  parallel_for(count, [&](int n, int /*worker*/) {
    progress.check();
    Random random(seed, "mixture sample", 0, n);
    const int chosen = draw_index(
        weights.size(), [&](int i) { return weights.data()[i]; }, random);
    const Matrix& root = mixture_.components[chosen / weights.cols()].root;
    const Matrix noise =
        random.normal_matrix(1, dimension(), std::sqrt(mixture_.scales.data()[chosen]));
    for (int i = 0; i < dimension(); ++i) {
      samples(n, i) = mixture_.mean[i] + static_cast<float>(dot(root.row(i), noise.values()));
    }
  });
  return samples;
}

Matrix MixtureModel::sample(int count, std::uint64_t seed, const Progress& progress) const {
  return draw(mixture_.weights, count, seed, progress);
}

Matrix MixtureModel::sample_group(int /*grouping*/, int group, int count, std::uint64_t seed,
                                  const Progress& progress) const {
  Matrix weights(component_count(), mixture_.weights.cols());
  weights.set_block(group, 0, mixture_.weights.row_range(group, 1));
  return draw(weights, count, seed, progress);
}

void MixtureModel::infer(
    const Matrix& data, const Progress& progress,
    const std::function<void(const MixturePosterior&, int, int)>& visit) const {
  std::vector<MixturePosterior> posteriors(thread_count(), MixturePosterior(mixture_));
  std::vector<Tile> tiles(thread_count(), make_tile(dimension()));
  parallel_for(tile_count(data.rows()), [&](int index, int worker) {
    const int first = index * kLanes;
    progress.report(static_cast<double>(first) / data.rows());
    const int rows = load_tile(data, first, tiles[worker]);
    posteriors[worker].infer(tiles[worker]);
    visit(posteriors[worker], first, rows);
  });
}

Estimate MixtureModel::log_likelihood(const Matrix& data, const Annealing& /*annealing*/,
                                      const Progress& progress) const {
  Estimate estimate{.per_item = std::vector<double>(data.rows()), .method = "closed form"};
  infer(data, progress, [&](const MixturePosterior& posterior, int first, int rows) {
    std::copy_n(posterior.log_density().begin(), rows, estimate.per_item.begin() + first);
  });
  return estimate;
}

std::unique_ptr<Energy> MixtureModel::joint_energy() const {
  return std::make_unique<MixturePosterior>(mixture_);
}

std::vector<LatentBlock> MixtureModel::latents() const {
  std::vector<LatentBlock> blocks{{"z", "The patch less the mean", 0, dimension(), -3, 3}};
  if (component_count() > 1) {
    blocks.push_back({"k", "The probability of each component", dimension(), component_count()});
  }
  return blocks;
}

Matrix MixtureModel::memberships(const Matrix& data, const Progress& progress) const {
  Matrix result(data.rows(), component_count());
  infer(data, progress, [&](const MixturePosterior& posterior, int first, int rows) {
    for (int k = 0; k < component_count(); ++k) {
      const Lanes membership = posterior.membership(k);
      for (int lane = 0; lane < rows; ++lane) result(first + lane, k) = membership[lane];
    }
  });
  return result;
}

Matrix MixtureModel::encode(const Matrix& data, Encoding /*encoding*/,
                            const Progress& progress) const {
  const bool several = component_count() > 1;
  Matrix codes(data.rows(), dimension() + (several ? component_count() : 0));
  codes.set_block(0, 0, data);
  for (int n = 0; n < codes.rows(); ++n) {
    add_scaled(codes.row(n).first(dimension()), mixture_.mean, -1);
  }
  if (several) codes.set_block(0, dimension(), memberships(data, progress));
  return codes;
}

Matrix MixtureModel::decode(const Matrix& codes, const Matrix& /*data*/) const {
  Matrix patches = codes.block(0, 0, codes.rows(), dimension());
  for (int n = 0; n < patches.rows(); ++n) add_scaled(patches.row(n), mixture_.mean);
  return patches;
}

Matrix MixtureModel::group_activity(int /*grouping*/, const Matrix& data) const {
  return memberships(data, {});
}

}  // namespace patchscope
