#include <numeric>

#include "core/analysis/classifiers/kernel_svm.h"
#include "core/analysis/classifiers/selection.h"
#include "core/base/error.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"
#include "tests/support/suite.h"

namespace patchscope {

class ClassifierTest : public QObject {
  Q_OBJECT

  /// Three classes that lie apart, in features with very different units.
  static Examples clusters(int count, int seed) {
    Examples made{.features = Random(seed, "clusters").normal_matrix(count, 5), .classes = 3};
    for (int r = 0; r < count; ++r) {
      made.labels.push_back(r % 3);
      made.features(r, r % 3) += 4;
      made.features(r, 0) = 2 * made.features(r, 0) + 100;
    }
    return made;
  }

  /// Inside and outside a sphere, which no plane tells apart.
  static Examples shells(int count, int seed) {
    Examples made{.features = Random(seed, "shells").normal_matrix(count, 3), .classes = 2};
    for (int r = 0; r < count; ++r)
      made.labels.push_back(norm(made.features.row(r)) > 1.54 ? 1 : 0);
    return made;
  }

  static double accuracy(const char* kind, Examples (*make)(int, int)) {
    const TunedClassifier tuned = tune_and_fit(classifier_kind(kind), make(400, 0), {}, 0);
    const Examples test = make(500, 1);
    return share_right(highest_scoring(tuned.classifier(test.features, {})), test.labels);
  }

 private slots:
  void every_kind_separates_clusters() {
    for (const ClassifierKind& kind : classifier_kinds()) {
      QVERIFY2(accuracy(kind.name.c_str(), clusters) > 0.97, kind.name.c_str());
    }
  }

  void only_kernels_separate_shells() {
    QVERIFY(accuracy("rbf", shells) > 0.93);
    QVERIFY(accuracy("intersection", shells) > 0.9);
    QVERIFY(accuracy("linear", shells) < 0.65);
  }

  void the_fast_intersection_kernel_equals_its_direct_sum() {
    Random random(0, "intersection");
    Matrix vectors = random.normal_matrix(70, 37);
    Matrix x = random.normal_matrix(600, 37, 2);
    // Sparse features tie often.
    for (Matrix* m : {&vectors, &x}) {
      for (float& value : m->values()) value = std::abs(value) < 0.5F ? 0 : value;
    }
    const Matrix weights = random.normal_matrix(1, 70);
    const IntersectionKernel kernel;
    const std::vector<float> fast = kernel.expand(x, vectors, weights.values(), {});
    const Matrix gram = kernel.gram(x, vectors);
    for (int r = 0; r < x.rows(); ++r) {
      double direct = 0;
      for (int j = 0; j < 70; ++j) {
        for (int f = 0; f < 37; ++f) direct += weights(0, j) * std::min(x(r, f), vectors(j, f));
      }
      COMPARE_NEAR(fast[r], direct / std::sqrt(37), 1e-3);
      COMPARE_NEAR(dot(gram.row(r), weights.values()), fast[r], 1e-3);
    }
  }

  void a_working_set_finds_the_same_machine() {
    const Examples data = shells(600, 0);
    std::vector<double> signs;
    for (const int label : data.labels) signs.push_back(2 * label - 1);
    const RbfKernel kernel(0.5);
    const auto decisions = [&](int first_rows) {
      const BinarySvm machine = fit_binary_svm(data.features, signs, kernel, 3, first_rows);
      std::vector<float> values = kernel.expand(
          data.features, data.features.select_rows(machine.rows), machine.weights, {});
      for (float& value : values) value += machine.bias;
      return values;
    };
    const std::vector<float> whole = decisions(600);
    const std::vector<float> grown = decisions(40);
    for (std::size_t i = 0; i < whole.size(); ++i) COMPARE_NEAR(grown[i], whole[i], 0.05);
  }

  void logistic_regression_is_multinomial() {
    // With no features to go by, the scores' softmax must be the classes' shares.
    const Examples data{Matrix(10, 1), {0, 0, 0, 0, 0, 0, 1, 1, 1, 2}, 3};
    const Matrix scores = fit_logistic(data, {.c = 1}, {})(Matrix(1, 1), {});
    COMPARE_NEAR(scores(0, 0) - scores(0, 2), std::log(6), 0.01);
    COMPARE_NEAR(scores(0, 1) - scores(0, 2), std::log(3), 0.01);
  }

  void logistic_regression_converges_despite_a_strong_component() {
    constexpr int kRows = 800;
    constexpr int kInputs = 200;
    Random random(0, "strong component");
    Examples data{.features = random.normal_matrix(kRows, kInputs, 0.05F), .classes = 2};
    const Matrix shared = random.normal_matrix(kRows, 1, 0.05F);
    for (int r = 0; r < kRows; ++r) {
      data.labels.push_back(data.features(r, 0) > data.features(r, 1) ? 1 : 0);
      for (float& value : data.features.row(r)) value += shared(r, 0);
    }
    const Classifier fitted = fit_logistic(data, {.c = 2}, {});
    const Matrix scores = fitted(data.features, {});
    const Matrix weights = fitted(Matrix::identity(kInputs + 1, kInputs), {});
    // At the optimum, a weight is C times its feature's sum over the residuals.
    for (int f = 0; f < kInputs; ++f) {
      double sum = 0;
      for (int r = 0; r < kRows; ++r) {
        sum += data.features(r, f) *
               (data.labels[r] - 1 / (1 + std::exp(scores(r, 0) - scores(r, 1))));
      }
      COMPARE_NEAR(weights(f, 1) - weights(kInputs, 1), 2 * sum, 0.05);
    }
  }

  void a_limited_draw_keeps_the_proportions() {
    std::vector<int> labels(100, 0);
    labels.resize(400, 1);
    const std::vector<int> order = stratified_order(labels, 7);
    QCOMPARE(std::count_if(order.begin(), order.begin() + 40, [](int row) { return row < 100; }),
             10);
  }

  void every_kind_can_be_cancelled() {
    std::stop_source source;
    source.request_stop();
    for (const ClassifierKind& kind : classifier_kinds()) {
      QVERIFY_THROWS_EXCEPTION(Cancelled,
                               kind.fit(clusters(60, 0), kind.start, {source.get_token()}));
    }
  }
};

PATCHSCOPE_TEST(ClassifierTest)

}  // namespace patchscope

#include "classifier_test.moc"
