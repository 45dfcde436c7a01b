#include <hwy/targets.h>

#include "core/numeric/borrowed_weights.h"
#include "core/numeric/lbfgs.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/random.h"
#include "core/numeric/tile.h"
#include "core/numeric/tile_weights.h"
#include "core/numeric/vector_math.h"
#include "tests/support/suite.h"

namespace patchscope {

class KernelsTest : public QObject {
  Q_OBJECT

  Random random_{0, "test"};

  static double gap_from_product(const Matrix& a, const Matrix& b, const Matrix& claimed) {
    double gap = 0;
    for (int r = 0; r < a.rows(); ++r) {
      for (int c = 0; c < b.cols(); ++c) {
        double sum = 0;
        for (int k = 0; k < a.cols(); ++k) sum += a(r, k) * b(k, c);
        gap = std::max(std::abs(sum - claimed(r, c)), gap);
      }
    }
    return gap;
  }

 private slots:
  // Every test runs on each instruction set that this CPU has.
  void initTestCase_data() {
    QTest::addColumn<qint64>("target");
    for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_STATIC_TARGET}) {
      if (hwy::SupportedTargets() & target)
        QTest::newRow(hwy::TargetName(target)) << qint64{target};
    }
  }
  void init() {
    QFETCH_GLOBAL(qint64, target);
    hwy::SetSupportedTargetsForTest(target);
  }

  void rough_products_have_about_three_digits() {
    for (const auto& [rows, cols] : {std::pair{32, 32}, {37, 33}, {40, 47}, {41, 100}}) {
      const TileWeights weights(random_.normal_matrix(rows, cols, 1 / std::sqrt(cols)));
      const Tile in = random_.normal_matrix(cols, kLanes);
      Tile out = random_.normal_matrix(rows, kLanes);
      weights.multiply(in.data(), out.data(), Precision::full);
      COMPARE_NEAR(gap_from_product(weights.values(), in, out), 0, 1e-5);
      weights.multiply(in.data(), out.data(), Precision::rough);
      weights.multiply_add(in.data(), out.data(), Precision::rough);
      scale(out.values(), 0.5F);
      COMPARE_NEAR(gap_from_product(weights.values(), in, out), 0, 0.02);

      Matrix lent = weights.values().transposed();
      BorrowedWeights borrowed;
      for (int round = 0; round < 2; ++round) {
        scale(lent.values(), -1);
        borrowed.bind(lent);
        borrowed.multiply_transposed(in.data(), out.data(), Precision::rough);
        COMPARE_NEAR(gap_from_product(lent.transposed(), in, out), 0, 0.02);
        Tile back = in;
        borrowed.multiply(out.data(), back.data(), Precision::rough);
        COMPARE_NEAR(gap_from_product(lent, out, back), 0, 0.03);
      }
    }
  }

  void tile_products_hold_for_every_remainder() {
    for (int rows = 1; rows <= 13; ++rows) {
      const Matrix weights = random_.normal_matrix(rows, 7);
      const Tile in = random_.normal_matrix(7, kLanes);
      Tile out = random_.normal_matrix(rows, kLanes);
      multiply_tile(weights, in.data(), out.data());
      COMPARE_NEAR(gap_from_product(weights, in, out), 0, 1e-5);
      multiply_add_tile(transpose(weights.transposed()), in.data(), out.data());
      scale(out.values(), 0.5F);
      COMPARE_NEAR(gap_from_product(weights, in, out), 0, 1e-5);
    }
  }

  void a_large_product_does_not_depend_on_the_threads() {
    const Matrix a = random_.normal_matrix(500, 70);
    const Matrix b = random_.normal_matrix(70, 33);
    set_thread_count(2);
    const Matrix shared = product(a, b);
    COMPARE_NEAR(gap_from_product(a, b, shared), 0, 1e-4);
    const ThreadLimit alone(1);
    QVERIFY(product(a, b) == shared);
  }

  void the_exponential_is_accurate_at_any_length() {
    const Matrix x = random_.normal_matrix(1, 1003, 10);
    Matrix y = x;
    exponentiate(y.values());
    for (int i = 0; i < x.cols(); ++i) COMPARE_NEAR(y(0, i) / std::exp(x(0, i)), 1, 1e-6);
  }

  void normal_draws_agree_across_instruction_sets() {
    static const Matrix first = Random(1, "test").normal_matrix(1, 200);
    const Matrix again = Random(1, "test").normal_matrix(1, 200);
    for (int i = 0; i < first.cols(); ++i) COMPARE_NEAR(again(0, i), first(0, i), 1e-5);
  }

  void the_quick_inverse_agrees_with_the_precise_one() {
    const Matrix factor = random_.normal_matrix(45, 90);
    Matrix a = product(factor, transpose(factor));
    const Inverse quick = invert_positive(a).value_or(Inverse{});
    COMPARE_NEAR(quick.log_determinant, invert(a).value_or(Inverse{}).log_determinant, 1e-3);
    COMPARE_NEAR(gap_from_product(a, quick.matrix, Matrix::identity(45, 45)), 0, 1e-4);
    a(44, 44) = -1;
    QVERIFY(!invert_positive(a));
  }

  void lbfgs_crosses_rosenbrocks_valley() {
    std::vector<float> point = {-1.2F, 1};
    const auto valley = [](std::span<const float> x, std::span<float> gradient) {
      const double floor = x[1] - x[0] * x[0];
      gradient[0] = -400 * x[0] * floor - 2 * (1 - x[0]);
      gradient[1] = 200 * floor;
      return 100 * floor * floor + (1 - x[0]) * (1 - x[0]);
    };
    COMPARE_NEAR(minimise_lbfgs(valley, point, 200), 0, 1e-6);
    COMPARE_NEAR(point[0], 1, 1e-2);
  }

  void a_workers_exception_reaches_the_caller() {
    const auto body = [](int index, int /*worker*/) {
      if (index == 5) throw std::range_error("five");
    };
    QVERIFY_THROWS_EXCEPTION(std::range_error, parallel_for(10, body));
  }
};

PATCHSCOPE_TEST(KernelsTest)

}  // namespace patchscope

#include "kernels_test.moc"
