#include "core/models/mcrbm/mcrbm_model.h"

#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/models/mcrbm/leapfrog_loop.h"
#include "core/models/mcrbm/topography.h"
#include "core/models/undirected/tile_math.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/undirected/undirected_oracles.h"
#include "tests/support/suite.h"

namespace patchscope {

class McrbmModelTest : public QObject {
  Q_OBJECT

  /// E(v, h), where the bits of `state` are the covariance units and then the mean units.
  static double joint(const Parameters& p, std::span<const float> v, int state) {
    const double normaliser = dot(v, v) / v.size() + 0.5;
    double energy = dot(v, v) / (2 * std::pow(p[Mcrbm::kSigma](0, 0), 2));
    energy -= dot(v, p[Mcrbm::kBv].values());
    for (int k = 0; k < p[Mcrbm::kP].rows(); ++k, state /= 2) {
      if (state % 2 == 0) continue;
      energy -= p[Mcrbm::kBc](0, k);
      for (int f = 0; f < p[Mcrbm::kC].rows(); ++f) {
        energy += p[Mcrbm::kP](k, f) * std::pow(dot(v, p[Mcrbm::kC].row(f)), 2) / (2 * normaliser);
      }
    }
    for (int j = 0; j < p[Mcrbm::kW].rows(); ++j, state /= 2) {
      if (state % 2 == 1) energy -= dot(v, p[Mcrbm::kW].row(j)) + p[Mcrbm::kBm](0, j);
    }
    return energy;
  }

  static Parameters tiny(bool sparse) {
    Parameters parameters = test::random_mcrbm(3, sparse ? 19 : 5, sparse ? 5 : 4, 3);
    if (sparse) parameters[Mcrbm::kP] = identity_pools(19, 5);
    return parameters;
  }

 private slots:
  void gradients_match_finite_differences() {
    for (const Parameters& parameters : {tiny(false), tiny(true), test::random_mcrbm(3, 0, 0, 4),
                                         test::random_mcrbm(3, 4, 2, 0)}) {
      McrbmEnergy energy(parameters);
      COMPARE_NEAR(test::worst_slope_error(energy), 0, 0.01);
      COMPARE_NEAR(test::worst_parameter_error(energy, parameters), 0, 0.01);
    }
  }

  void free_energy_and_features_match_a_sum_over_all_hidden_states() {
    for (const bool sparse : {false, true}) {
      const McrbmModel model(kMcrbm, tiny(sparse));
      const Matrix data = Random(1, "data").normal_matrix(5, 3);
      const std::vector<double> free_energies = model.free_energies(data);
      const Matrix codes = model.encode(data, Encoding::mean, {});
      for (int n = 0; n < data.rows(); ++n) {
        std::vector<double> terms(1 << codes.cols());
        for (int state = 0; state < std::ssize(terms); ++state) {
          terms[state] = -joint(model.parameters(), data.row(n), state);
        }
        const double total = log_sum_exp(terms);
        COMPARE_NEAR(free_energies[n], -total, 1e-4);
        for (int unit = 0; unit < codes.cols(); ++unit) {
          double on = 0;
          for (int state = 0; state < std::ssize(terms); ++state) {
            on += (state >> unit & 1) * std::exp(terms[state] - total);
          }
          COMPARE_NEAR(codes(n, unit), on, 1e-5);
        }
      }
    }
  }

  void the_reconstruction_solves_the_conditional_gaussian() {
    const Parameters p = tiny(false);
    const McrbmModel model(kMcrbm, p);
    const Matrix patch = Random(2, "patch").normal_matrix(1, 3);
    const Matrix code = model.encode(patch, Encoding::mean, {});
    const Matrix mean = model.decode(code, patch);
    // Σ⁻¹ mean, term by term.
    Matrix gated = product(mean, transpose(p[Mcrbm::kC]));
    scale_columns(gated, product(code.block(0, 0, 1, 4), p[Mcrbm::kP]).values());
    Matrix pulled = mean;
    multiply(gated, p[Mcrbm::kC], pulled, 1 / (dot(patch.values(), patch.values()) / 3 + 0.5),
             1 / 1.44F);
    const Matrix drive = product(code.block(0, 4, 1, 3), p[Mcrbm::kW]);
    const std::vector<Reconstruction> pictures = model.reconstructions(patch, 0);
    const Matrix spread = product(pictures.at(0).patches, model.inferred_covariance(patch).value());
    for (int i = 0; i < 3; ++i) {
      COMPARE_NEAR(pulled(0, i), drive(0, i) + p[Mcrbm::kBv](0, i), 1e-4);
      COMPARE_NEAR(spread(0, i) / 1.44, pictures.at(1).patches(0, i), 1e-4);
    }
    QCOMPARE(pictures.at(2).patches.rows(), 8);
  }

  void records_keep_the_documented_shapes() {
    const Record record = McrbmModel(kMcrbm, tiny(false), 5).record();
    QVERIFY(record.matrix("C", 3, 5) == tiny(false)[Mcrbm::kC].transposed());
    QVERIFY(record.matrix("P", 5, 4) == tiny(false)[Mcrbm::kP].transposed());
    QVERIFY(family("mcrbm").load(record)->record() == record);
    QCOMPARE(family("crbm").load(record)->banks().size(), 1U);
    QCOMPARE(family("grbm").load(record)->banks().at(0).id, "w");
  }

  void the_papers_sign_of_p_is_refused() {
    Record record = McrbmModel(kMcrbm, tiny(false)).record();
    scale(record.matrices["P"].values(), -1);
    QVERIFY_THROWS_EXCEPTION(InputError, family("mcrbm").load(record));
  }

  void a_topography_wraps_around() {
    const Matrix pools = topographic_pools(24, 24, 3, 2);
    QCOMPARE(pools.rows(), 144);
    for (const int row : {22, 23, 0}) {
      for (const int column : {22, 23, 0})
        COMPARE_NEAR(pools(143, row * 24 + column), 1. / 9, 1e-7);
    }
    QCOMPARE(topographic_pools(3, 5, 2, 2).rows(), 6);
    QVERIFY(identity_pools(4, 4) == Matrix::identity(4, 4));
  }

  void a_pool_that_is_clipped_to_nothing_starts_again() {
    Matrix pools(2, 2, std::vector<float>{-1, 0, 3, 1});
    normalise_pools(pools, Matrix::identity(2, 2));
    QVERIFY(pools == Matrix(2, 2, std::vector<float>{1, 0, 0.75F, 0.25F}));
  }

  void the_benchmark_loop_counts_its_steps() { QCOMPARE(McrbmLeapfrogLoop().run(), 128 * 20); }
};

PATCHSCOPE_TEST(McrbmModelTest)

}  // namespace patchscope

#include "mcrbm_model_test.moc"
