#include "core/analysis/groups/coupling.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr double kClusterMargin = 1.5;

/// Clusters that grow by joining. Each is known by one of its vectors.
class Linkage {
 public:
  explicit Linkage(const Matrix& coupling)
      : coupling_(coupling), link_(coupling), leaves_(coupling.rows()), root_(coupling.rows()) {
    const int count = coupling.rows();
    double sum = 0;
    for (float& value : link_.values()) sum += value = std::abs(value);
    for (int i = 0; i < count; ++i) {
      sum -= link_(i, i);
      leaves_[i] = {i};
      root_[i] = i;
    }
    threshold_ = kClusterMargin * sum / std::max(1.0, count * (count - 1.0));
  }

  /// Follows nearest neighbours until two are each other's, which takes O(n²) in all.
  Clustering run() {
    const int count = link_.rows();
    std::vector<int> chain = {0};
    while (std::ssize(leaves_[0]) < count) {
      const int previous = chain.size() > 1 ? chain[chain.size() - 2] : -1;
      const int next = nearest(chain.back(), previous);
      if (next != previous) {
        chain.push_back(next);
        continue;
      }
      join(std::min(next, chain.back()), std::max(next, chain.back()));
      chain.resize(std::max<std::size_t>(1, chain.size() - 2));
    }
    Clustering result{.order = leaves_[0], .labels = std::vector<int>(count)};
    for (int place = 1; place < count; ++place) {
      const int before = result.order[place - 1];
      const int vector = result.order[place];
      result.labels[vector] = result.labels[before] + (root_[vector] == root_[before] ? 0 : 1);
    }
    return result;
  }

 private:
  /// A tie goes to `preferred`, or the chain could run in a circle.
  int nearest(int from, int preferred) const {
    int best = preferred;
    for (int other = 0; other < link_.rows(); ++other) {
      if (other == from || leaves_[other].empty()) continue;
      if (best < 0 || link_(from, other) > link_(from, best)) best = other;
    }
    return best;
  }

  void join(int kept, int gone) {
    std::vector<int>& left = leaves_[kept];
    std::vector<int>& right = leaves_[gone];
    if (link_(kept, gone) > threshold_) {
      for (const int vector : right) root_[vector] = root_[kept];
    }
    const float share = static_cast<float>(right.size()) / (left.size() + right.size());
    add_scaled(link_.row(kept), link_.row(gone), share, 1 - share);
    for (int other = 0; other < link_.rows(); ++other) link_(other, kept) = link_(kept, other);

    // The two ends that are most strongly coupled meet.
    const auto tie = [&](int a, int b) { return std::abs(coupling_(a, b)); };
    const auto pull = [&](int end) {
      return std::max(tie(end, right.front()), tie(end, right.back()));
    };
    if (pull(left.front()) > pull(left.back())) std::ranges::reverse(left);
    if (tie(left.back(), right.back()) > tie(left.back(), right.front())) {
      std::ranges::reverse(right);
    }
    left.insert(left.end(), right.begin(), right.end());
    right.clear();
  }

  const Matrix& coupling_;
  Matrix link_;  ///< The mean coupling between two clusters.
  std::vector<std::vector<int>> leaves_;
  std::vector<int> root_;
  double threshold_;
};

}  // namespace

Matrix coupling_matrix(const Grouping& grouping) {
  Matrix coupling =
      grouping.coupling ? grouping.weights : product(transpose(grouping.weights), grouping.weights);
  std::vector<float> factors(coupling.rows());
  for (int i = 0; i < coupling.rows(); ++i) {
    factors[i] = coupling(i, i) > 0 ? 1 / std::sqrt(coupling(i, i)) : 0;
  }
  scale_rows(coupling, factors);
  scale_columns(coupling, factors);
  return coupling;
}

Clustering cluster_coupling(const Matrix& coupling) {
  return coupling.empty() ? Clustering{} : Linkage(coupling).run();
}

}  // namespace patchscope
