#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/models/bilinear_mixture/mixture.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear_mixture {
namespace {

constexpr int kFeaturesShown = 512;
constexpr int kFewestFeaturesEach = 8;
constexpr int kGroupsShown = 128;
enum GroupingIndex { kByComponent, kByGroup };

/// The places of the `count` largest values, in their own order, which is steady between frames.
std::vector<int> places_of_largest(std::span<const float> values, int count) {
  std::vector<int> places(values.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, std::greater{}, [&](int i) { return values[i]; });
  places.resize(count);
  std::ranges::sort(places);
  return places;
}

/// Each feature's geometric mean over the groups, which contrast does not dominate.
std::vector<float> usual_amplitudes(const Component& component) {
  Matrix logs = component.psi;
  log_magnitudes(logs.values());
  std::vector<float> usual(component.dimension());
  const float total = component.weight();
  for (int j = 0; j < component.groups(); ++j) {
    add_scaled(usual, logs.row(j), component.weights[j] / total);
  }
  exponentiate(usual);
  return usual;
}

}  // namespace

const Mixture::Shown& Mixture::shown() const {
  std::call_once(shown_found_, [this] {
    const int each = std::min(dimension(), std::max(kFewestFeaturesEach, kFeaturesShown / size()));
    const int groups = std::clamp(kGroupsShown / size(), 1, groups_each());
    shown_ = {Matrix(size() * each, dimension()), Matrix(size(), size() * each),
              Matrix(size() * groups, size() * each)};
    for (int k = 0; k < size(); ++k) {
      const Component& component = components_[k];
      const std::vector<float> usual = usual_amplitudes(component);
      const std::vector<int> features = places_of_largest(usual, each);
      shown_.features.set_block(k * each, 0, component.phi.select_rows(features));
      for (int i = 0; i < each; ++i) shown_.by_component(k, k * each + i) = usual[features[i]];
      for (const int j : places_of_largest(component.weights, groups)) {
        for (int i = 0; i < each; ++i) {
          shown_.by_group(shown_.groups.size(), k * each + i) =
              component.psi(j, features[i]) / usual[features[i]];
        }
        shown_.groups.push_back(k * groups_each() + j);
      }
    }
  });
  return shown_;
}

Summary Mixture::summary() const {
  return {fmt::format("Mixture of {} bilinear models", size()), "x = Φₖ (c ⊙ Ψₖd)", "", size()};
}

std::vector<FilterBank> Mixture::banks() const {
  return {{"phi", "Φ", "Each component's leading basis functions", BankRole::basis,
           product(shown().features, transpose(coordinates_->to_whitened))}};
}

Matrix Mixture::activations(int /*bank*/, const Matrix& data) const {
  return product(data, transpose(product(shown().features, coordinates_->from_whitened)));
}

std::vector<Grouping> Mixture::groupings() const {
  const int depth = std::min(kFewestFeaturesEach, dimension());
  return {{.id = "components",
           .symbol = "k",
           .title = "Components",
           .meaning = "The features along which the patches of one component vary most.",
           .weights = shown().by_component,
           .depth = depth},
          {.id = "psi",
           .symbol = "Ψ",
           .title = "Amplitude groups",
           .meaning = "The features that one of a component's commonest groups raises most above "
                      "their usual amplitude.",
           .weights = shown().by_group,
           .depth = depth}};
}

Matrix Mixture::group_activity(int grouping, const Matrix& data) const {
  const Matrix codes = encode(data, Encoding::mean, {});
  const int first_component = dimension() + groups_each();
  if (grouping == kByComponent) return codes.block(0, first_component, codes.rows(), size());
  Matrix activity(codes.rows(), shown().groups.size());
  for (int n = 0; n < codes.rows(); ++n) {
    const int k = chosen_component(codes.row(n));
    for (int g = 0; g < activity.cols(); ++g) {
      const int group = shown().groups[g];
      if (group / groups_each() != k) continue;
      activity(n, g) =
          codes(n, first_component + k) * codes(n, dimension() + group % groups_each());
    }
  }
  return activity;
}

Matrix Mixture::sample_group(int grouping, int group, int count, std::uint64_t seed,
                             const Progress& progress) const {
  Matrix allowed(size(), groups_each());
  if (grouping == kByComponent) {
    std::ranges::copy(components_[group].weights, allowed.row(group).begin());
  } else {
    allowed.values()[shown().groups[group]] = 1;
  }
  return draw(allowed, count, seed, progress);
}

Diagram Mixture::diagram(const Matrix& patch, const Matrix& code) const {
  using Kind = DiagramNode::Kind;
  enum Node { kC, kD, kPsi, kProduct, kChoice, kPhi };
  const Component& component = components_[chosen_component(code.row(0))];
  const Matrix c = code.block(0, 0, 1, dimension());
  const Matrix d = code.block(0, dimension(), 1, groups_each());
  Matrix coefficients = product(d, component.psi);
  multiply_values(coefficients.values(), c.values());
  return {
      {"c", "Gaussian variables that give the features their signs and fine detail.", Kind::vector,
       c, 0, 0},
      {"d", "Switches on one group, at a random contrast. The bars show which it may have been.",
       Kind::vector, d, 0, 1},
      {"Ψ",
       "Each column is a group: an amplitude for each of this component's features.",
       Kind::weights,
       component.psi.transposed(),
       1,
       1,
       {kD}},
      {"⊙",
       "Multiplies the two, feature by feature, to give the coefficients.",
       Kind::vector,
       coefficients,
       2,
       0,
       {kC, kPsi}},
      {"k", "Picks a component. The bars show which may have made this patch.", Kind::vector,
       code.block(0, dimension() + groups_each(), 1, size()), 2, 1},
      {"Φ",
       "The basis of the likeliest component. It is orthonormal in pixels.",
       Kind::bank,
       product(component.phi, transpose(coordinates_->to_whitened)),
       3,
       0.5,
       {kProduct, kChoice}},
      {"x", "The patch. The model sees it whitened.", Kind::patch, patch, 4, 0.5, {kPhi}}};
}

}  // namespace patchscope::bilinear_mixture
