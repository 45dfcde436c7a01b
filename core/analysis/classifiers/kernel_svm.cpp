#include "core/analysis/classifiers/kernel_svm.h"

#if __has_include(<libsvm/svm.h>)
#include <libsvm/svm.h>
#else
#include <svm.h>
#endif

#include <algorithm>
#include <memory>
#include <mutex>
#include <numeric>

#include "core/analysis/classifiers/classifier.h"
#include "core/data/size_limits.h"
#include "core/numeric/parallel.h"
#include "core/numeric/random.h"

namespace patchscope {
namespace {

/// Up to this many examples, all the classes share one Gram matrix.
constexpr int kSharedGramRows = 4000;

/// The Gram matrix of some rows, in the form that LIBSVM takes.
class GramProblem {
 public:
  GramProblem(const Matrix& features, std::vector<int> rows, const Kernel& kernel,
              const Progress& progress)
      : rows_(std::move(rows)) {
    constexpr int kBlock = 512;
    const int count = rows_.size();
    check_memory(1.0 * sizeof(svm_node) * count * count, "The kernel of this many support vectors");
    const Matrix chosen = features.select_rows(rows_);
    nodes_.reserve(1ULL * count * (count + 2));
    for (int first = 0; first < count; first += kBlock) {
      progress.check();
      const Matrix values =
          kernel.gram(chosen.row_range(first, std::min(kBlock, count - first)), chosen);
      for (int r = 0; r < values.rows(); ++r) {
        starts_.push_back(nodes_.data() + nodes_.size());
        nodes_.push_back({0, first + r + 1.0});
        for (int j = 0; j < count; ++j) nodes_.push_back({j + 1, values(r, j)});
        nodes_.push_back({-1, 0});
      }
    }
  }

  /// `signs` has an entry for every row of the features. Several threads may solve at once.
  BinarySvm solve(std::span<const double> signs, double c) {
    static std::once_flag silenced;
    std::call_once(silenced, svm_set_print_string_function, [](const char* /*text*/) {});
    std::vector<double> own_signs;
    own_signs.reserve(rows_.size());
    for (const int row : rows_) own_signs.push_back(signs[row]);
    const svm_problem task{static_cast<int>(rows_.size()), own_signs.data(), starts_.data()};
    const svm_parameter options{.svm_type = C_SVC,
                                .kernel_type = PRECOMPUTED,
                                .cache_size = 200,
                                .eps = 1e-3,
                                .C = c,
                                .shrinking = 1};
    svm_model* fitted = svm_train(&task, &options);
    const int side = fitted->label[0];
    BinarySvm machine{
        .bias = static_cast<float>(fitted->nr_class == 2 ? -side * fitted->rho[0] : side)};
    for (int j = 0; j < fitted->l; ++j) {
      machine.rows.push_back(rows_[fitted->sv_indices[j] - 1]);
      machine.weights.push_back(side * fitted->sv_coef[0][j]);
    }
    svm_free_and_destroy_model(&fitted);
    return machine;
  }

 private:
  std::vector<int> rows_;
  std::vector<svm_node> nodes_;
  std::vector<svm_node*> starts_;
};

std::vector<float> decision_values(const BinarySvm& machine, const Matrix& vectors, const Matrix& x,
                                   const Kernel& kernel, const Progress& progress) {
  if (machine.rows.empty()) return std::vector(x.rows(), machine.bias);
  std::vector<float> values =
      kernel.expand(x, vectors.select_rows(machine.rows), machine.weights, progress);
  for (float& value : values) value += machine.bias;
  return values;
}

std::vector<BinarySvm> fit_each_class(const Examples& examples, const Kernel& kernel, double c,
                                      const Progress& progress) {
  const auto signs_for = [&](int own) {
    std::vector<double> signs(examples.labels.size());
    std::ranges::transform(examples.labels, signs.begin(),
                           [own](int label) { return label == own ? 1 : -1; });
    return signs;
  };
  std::vector<BinarySvm> machines(examples.classes);
  if (examples.features.rows() <= kSharedGramRows) {
    std::vector<int> all(examples.features.rows());
    std::iota(all.begin(), all.end(), 0);
    GramProblem shared(examples.features, all, kernel, progress);
    parallel_for(examples.classes, [&](int own, int /*worker*/) {
      progress.report(1.0 * own / examples.classes);
      machines[own] = shared.solve(signs_for(own), c);
    });
    return machines;
  }
  for (int own = 0; own < examples.classes; ++own) {
    progress.report(1.0 * own / examples.classes);
    machines[own] =
        fit_binary_svm(examples.features, signs_for(own), kernel, c, kSharedGramRows / 2, progress);
  }
  return machines;
}

Classifier fit_kernel_svm(const Examples& examples, const std::shared_ptr<const Kernel>& kernel,
                          double c, const Progress& progress) {
  std::vector<BinarySvm> machines = fit_each_class(examples, *kernel, c, progress);
  // Only the support vectors are kept, each once.
  std::vector<int> support;
  for (const BinarySvm& machine : machines)
    std::ranges::copy(machine.rows, std::back_inserter(support));
  std::ranges::sort(support);
  support.erase(std::unique(support.begin(), support.end()), support.end());
  for (BinarySvm& machine : machines) {
    for (int& row : machine.rows) row = std::ranges::lower_bound(support, row) - support.begin();
  }
  return [machines, kernel, vectors = examples.features.select_rows(support)](
             const Matrix& x, const Progress& scoring) {
    Matrix scores(machines.size(), x.rows());
    for (int own = 0; own < scores.rows(); ++own) {
      scoring.report(1.0 * own / scores.rows());
      std::ranges::copy(decision_values(machines[own], vectors, x, *kernel, scoring),
                        scores.row(own).begin());
    }
    return scores.transposed();
  };
}

}  // namespace

BinarySvm fit_binary_svm(const Matrix& features, std::span<const double> signs,
                         const Kernel& kernel, double c, int first_rows, const Progress& progress) {
  constexpr double kBroken = 0.99;   // A margin below this is broken; 1 is whole.
  constexpr double kSafe = 1.2;      // Rows beyond this leave the working set,
  constexpr int kLeavingRounds = 8;  // but only early on, so that the set cannot cycle.
  std::vector<int> working = Random(0, "working set").permutation(features.rows());
  working.resize(std::min(first_rows, features.rows()));
  for (int round = 0;; ++round) {
    BinarySvm machine = GramProblem(features, working, kernel, progress).solve(signs, c);
    const std::vector<float> values =
        decision_values(machine, features, features, kernel, progress);
    const auto margin = [&](int row) { return signs[row] * values[row]; };

    std::ranges::sort(working);
    std::vector<int> broken;
    for (int row = 0; row < features.rows(); ++row) {
      if (margin(row) < kBroken && !std::ranges::binary_search(working, row)) broken.push_back(row);
    }
    if (broken.empty()) return machine;
    std::ranges::stable_sort(broken, {}, margin);
    broken.resize(std::min<std::size_t>(broken.size(), first_rows));
    if (round < kLeavingRounds)
      std::erase_if(working, [&](int row) { return margin(row) > kSafe; });
    std::ranges::copy(broken, std::back_inserter(working));
  }
}

Classifier fit_rbf_svm(const Examples& examples, const Hyperparameters& chosen,
                       const Progress& progress) {
  return fit_kernel_svm(examples, std::make_shared<RbfKernel>(chosen.gamma), chosen.c, progress);
}

Classifier fit_intersection_svm(const Examples& examples, const Hyperparameters& chosen,
                                const Progress& progress) {
  return fit_kernel_svm(examples, std::make_shared<IntersectionKernel>(), chosen.c, progress);
}

}  // namespace patchscope
