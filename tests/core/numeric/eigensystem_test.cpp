#include "core/numeric/eigensystem.h"

#include "core/base/error.h"
#include "core/numeric/product.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"
#include "tests/support/suite.h"

namespace patchscope {

class EigensystemTest : public QObject {
  Q_OBJECT

  static constexpr int kSize = 150;

  /// Of `count` vectors whose deviations fall by `decay` from each coordinate to the next.
  static Matrix scatter(int count, float decay) {
    Matrix vectors = Random(0, "scatter").normal_matrix(count, kSize);
    std::vector<float> deviations{1};
    while (deviations.size() < kSize) deviations.push_back(decay * deviations.back());
    scale_columns(vectors, deviations);
    // Some CPUs' products round the two triangles differently.
    Matrix sum = product(transpose(vectors), vectors);
    add_scaled(sum.values(), sum.transposed().values());
    return sum;
  }

 private slots:
  void it_decomposes_spread_repeated_and_zero_eigenvalues() {
    Matrix ones(kSize, kSize, 1);
    for (const Matrix& a : {scatter(400, 1), scatter(400, 0.8F), scatter(20, 1), scatter(400, 0),
                            Matrix::identity(kSize, kSize), ones}) {
      const Eigensystem system = large_eigensystem(a);
      const Eigensystem reference = symmetric_eigensystem(a);
      const double largest = reference.values[0];
      const Matrix overlaps = product(system.vectors, transpose(system.vectors));
      const Matrix images = product(system.vectors, a);
      for (int i = 0; i < kSize; ++i) {
        COMPARE_NEAR(system.values[i], reference.values[i], 1e-10 * largest);
        for (int j = 0; j < kSize; ++j) {
          COMPARE_NEAR(overlaps(i, j), i == j ? 1 : 0, 2e-5);
          COMPARE_NEAR(images(i, j), system.values[i] * system.vectors(i, j), 2e-6 * largest);
        }
      }
    }
  }

  void it_reports_in_small_steps_and_stops() {
    std::stop_source source;
    double done = 0;
    const auto listen = [&](double share) {
      QVERIFY(share >= done && share < done + 0.05);
      done = share;
      if (done > 0.8) source.request_stop();
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled,
                             large_eigensystem(scatter(400, 1), {source.get_token(), listen}));
  }
};

PATCHSCOPE_TEST(EigensystemTest)

}  // namespace patchscope

#include "eigensystem_test.moc"
