// `evaluate` against quadrature, for seeded random models and patches that they did not draw.

#include <fmt/format.h>

#include "core/analysis/likelihood.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/collapsed_bridge.h"
#include "core/models/bilinear/inference/inference.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

class EstimatorPropertyTest : public QObject {
  Q_OBJECT

  static Matrix orthogonal(int size, Random& random) {
    const Matrix m = random.normal_matrix(size, size);
    return symmetric_eigensystem(product(m, transpose(m))).vectors;
  }

  /// Random, with singular values that fall geometrically from 2.
  static Matrix conditioned(int rows, int cols, float condition, Random& random) {
    const int rank = std::min(rows, cols);
    Matrix values(rows, cols);
    for (int i = 0; i < rank; ++i) values(i, i) = 2 * std::pow(condition, -i / (rank - 1.F));
    const Matrix left = orthogonal(rows, random);
    return product(product(left, values), orthogonal(cols, random));
  }

  static Parameters random_model(int features, const std::string& prior, float condition,
                                 int seed) {
    Random random(seed, "conditioned model");
    Parameters model = test::made_parameters({5, features, features, 2}, prior);
    model.phi = conditioned(5, features, condition, random);
    model.theta = conditioned(features, features, condition, random);
    random.fill_uniform(model.psi.values());
    return model;
  }

 private slots:
  void initTestCase() { set_thread_count(1); }

  void a_settled_estimate_is_right_data() {
    QTest::addColumn<Parameters>("model");
    QTest::addColumn<int>("seed");
    // A longer search: PATCHSCOPE_ROUNDS=20 core_tests estimator_property_test
    const int rounds = std::max(1, qEnvironmentVariableIntValue("PATCHSCOPE_ROUNDS"));
    int seed = 0;
    for (int round = 0; round < rounds; ++round) {
      for (const PriorType& prior : prior_types()) {
        for (const float condition : {round % 2 == 0 ? 10.F : 2.F, 50.F}) {
          const int features = 6 - (seed + round) % 3;
          const std::string name = fmt::format("{}, M = {}, condition {}, seed {}", prior.name,
                                               features, condition, seed);
          QTest::newRow(name.c_str())
              << random_model(features, prior.name, condition, seed) << seed;
          ++seed;
        }
      }
    }
  }
  void a_settled_estimate_is_right() {
    QFETCH(Parameters, model);
    QFETCH(int, seed);
    const Matrix patches = Random(seed, "unfamiliar").normal_matrix(8, 5);
    const Evaluation result = evaluate(*make_bilinear_model(model), patches);
    QVERIFY2(result.settled, result.verdict.c_str());
    double mean_error = 0;
    for (int i = 0; i < patches.rows(); ++i) {
      const double error = result.per_item[i] - test::exact_log_likelihood(model, patches.row(i));
      COMPARE_NEAR(error, 0, 0.5);
      mean_error += error / patches.rows();
    }
    COMPARE_NEAR(mean_error, 0, 0.15);
  }

  void a_larger_overcomplete_model_agrees_with_the_direct_route() {
    Parameters noisy = test::made_parameters({10, 16, 16, 3}, "learned-contrast");
    noisy.sigma = 2;
    const Matrix patches = make_bilinear_model(noisy)->sample(4, 0);
    const Estimate collapsed = annealed_likelihood(noisy, patches, {.effort = 8}, {});
    QVERIFY(collapsed.method.find("d alone from a fitted Gaussian") != std::string::npos);
    const Estimate direct =
        annealed_likelihood(noisy, patches, {.effort = 8}, {}, Coordinates::direct);
    for (int i = 0; i < 4; ++i) COMPARE_NEAR(collapsed.per_item[i], direct.per_item[i], 0.2);
  }

  void both_collapsed_arithmetics_give_one_energy_and_its_gradient() {
    const Parameters model = random_model(6, "learned-contrast", 3, 0);
    Random random(0, "test");
    const Tile patches = random.normal_matrix(5, kLanes);
    const Tile position = random.normal_matrix(2, kLanes, 0.5F);
    std::vector<Lanes> energies;
    for (const auto arithmetic : {GivenScales::Arithmetic::exact, GivenScales::Arithmetic::tuned}) {
      CollapsedBridge bridge(model, arithmetic);
      bridge.observe(patches);
      for (const float beta : {0.7F, 1.F}) {
        bridge.set_beta(beta);
        COMPARE_NEAR(test::gradient_gap(bridge, position), 0, 0.01);
      }
      Chains chains(2);
      chains.position = position;
      chains.refresh(bridge);
      energies.push_back(chains.energy);
    }
    for (int lane = 0; lane < kLanes; ++lane)
      COMPARE_NEAR(energies[0][lane], energies[1][lane], 0.01);
  }
};

PATCHSCOPE_TEST(EstimatorPropertyTest)

}  // namespace patchscope::bilinear

#include "estimator_property_test.moc"
