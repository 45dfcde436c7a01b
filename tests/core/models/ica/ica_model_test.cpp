#include "core/models/ica/ica_model.h"

#include <cmath>

#include "core/analysis/likelihood.h"
#include "core/base/error.h"
#include "core/models/family.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/support/suite.h"

namespace patchscope {

class IcaModelTest : public QObject {
  Q_OBJECT

  using Kind = IcaLayout::Kind;

  static Matrix skewed(int size) {
    Matrix w = Random(1, "filters").normal_matrix(size, size, 0.2F);
    for (int i = 0; i < size; ++i) w(i, i) += 1;
    return w;
  }

  static void add_layouts() {
    QTest::addColumn<IcaLayout>("layout");
    QTest::newRow("ica") << IcaLayout{Kind::ica};
    QTest::newRow("isa") << IcaLayout{.kind = Kind::isa, .subspace_size = 2};
    QTest::newRow("tica") << IcaLayout{.kind = Kind::tica, .columns = 3, .radius = 1};
  }

  /// Mixes the sources and learns. Returns the fraction of each response (row) that each source
  /// makes. Sources this sparse give ISA and topographic ICA local optima with the wrong grouping,
  /// so learning starts from filters that are 60% right.
  static Matrix unmixed(const std::string& kind, const Matrix& sources, int steps) {
    const int size = sources.cols();
    const Matrix mixing = skewed(size);
    const auto data = std::make_shared<Matrix>(product(sources, transpose(mixing)));
    Matrix blur = Random(0, "blur").normal_matrix(size, size, std::sqrt(0.4F / size));
    for (int i = 0; i < size; ++i) blur(i, i) += std::sqrt(0.6F);
    const Matrix filters = product(blur, invert(mixing).value().matrix);
    const auto learner =
        family(kind).start({default_settings(family(kind).settings), data, 0,
                            std::make_shared<IcaModel>(IcaLayout{}, filters, 1, 1)});
    for (int i = 0; i < steps && !learner->finished(); ++i) {
      learner->step({i, std::min(1.F, 2 - 2.F * i / steps)}, {});
    }
    Matrix shares = product(transpose(learner->model()->record().matrix("W")), mixing);
    for (int i = 0; i < shares.rows(); ++i) scale(shares.row(i), 1 / norm(shares.row(i)));
    multiply_values(shares.values(), shares.values());
    return shares;
  }

  /// Normal variables, of which those in a row of `pooling` share a sparse variance.
  static Matrix sources_of(const Matrix& pooling) {
    constexpr int kCount = 8000;
    Random random(0, "sources");
    Matrix variances(kCount, pooling.rows());
    for (float& value : variances.values()) value = std::pow(random.gamma(0.5F), 2.F);
    Matrix sources = product(variances, pooling);
    for (float& value : sources.values()) value = std::sqrt(value) * random.normal();
    return sources;
  }

 private slots:
  void initTestCase() { set_thread_count(1); }

  void the_density_integrates_to_one_and_the_samples_follow_it_data() { add_layouts(); }
  void the_density_integrates_to_one_and_the_samples_follow_it() {
    QFETCH(IcaLayout, layout);
    const IcaModel model(layout, skewed(3), layout.kind == Kind::tica ? 0.9F : 2, 0.1F);
    constexpr int kSide = 61;
    constexpr double kStep = 0.22;
    Matrix grid(kSide * kSide * kSide, 3);
    for (int n = 0; n < grid.rows(); ++n) {
      for (int i = 0, rest = n; i < 3; ++i, rest /= kSide) {
        grid(n, i) = kStep * (rest % kSide - (kSide - 1) / 2.0);
      }
    }
    const Evaluation result = evaluate(model, grid);
    QVERIFY(result.settled);
    QCOMPARE(result.exact(), layout.kind != Kind::tica);
    double mass = 0;
    double entropy = 0;
    for (const double log_density : result.per_item) {
      const double cell = std::exp(log_density) * std::pow(kStep, 3);
      mass += cell;
      entropy -= cell * log_density;
    }
    COMPARE_NEAR(mass, 1, result.exact() ? 0.005 : 0.04);
    const Evaluation drawn = evaluate(model, model.sample(6400, 0, {}));
    COMPARE_NEAR(drawn.log_likelihood, -entropy / mass, 0.06);
  }

  void ica_finds_independent_sources() {
    const Matrix shares = unmixed("ica", sources_of(Matrix::identity(8, 8)), 100);
    for (int i = 0; i < 8; ++i) QVERIFY(std::ranges::max(shares.row(i)) > 0.99);
  }

  void isa_finds_planted_subspaces() {
    const Matrix pooling = PooledDensity::subspaces(12, 4);
    const Matrix between =
        product(product(pooling, unmixed("isa", sources_of(pooling), 200)), transpose(pooling));
    for (int j = 0; j < 3; ++j) QVERIFY(std::ranges::max(between.row(j)) > 0.98 * 4);
  }

  void tica_finds_a_planted_ring() {
    // A prime number of components lies on a ring.
    constexpr int kSize = 7;
    const Matrix shares =
        unmixed("tica", sources_of(PooledDensity::neighbourhoods(kSize, kSize, 1)), 200);
    const auto source = [&](int i) {
      return std::ranges::max_element(shares.row(i % kSize)) - shares.row(i % kSize).begin();
    };
    for (int i = 0; i < kSize; ++i) {
      const int apart = std::abs(source(i) - source(i + 1));
      QVERIFY(apart == 1 || apart == kSize - 1);
    }
  }

  void a_model_with_no_density_is_refused() {
    Record record = IcaModel({.kind = Kind::tica, .columns = 2}, skewed(4), 1, 0.1F).record();
    record.attributes.set("sheet_columns", 3);
    QVERIFY_THROWS_EXCEPTION(InputError, family("tica").load(record));
    record.matrices["W"].fill(1);
    QVERIFY_THROWS_EXCEPTION(InputError, family("ica").load(record));
  }
};

PATCHSCOPE_TEST(IcaModelTest)

}  // namespace patchscope

#include "ica_model_test.moc"
