#include "core/models/undirected/radial_annealing.h"
#include "core/numeric/mean_and_error.h"

#include <cmath>

#include "core/analysis/likelihood.h"
#include "core/base/error.h"
#include "core/models/undirected/sphere_energy.h"
#include "core/models/undirected/tile_math.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/undirected/undirected_oracles.h"
#include "tests/support/suite.h"

namespace patchscope {

class RadialAnnealingTest : public QObject {
  Q_OBJECT

  /// β F + (1 − β) ‖x‖²/2: the path of plain AIS from N(0, I).
  struct GaussianBridge : Energy {
    explicit GaussianBridge(Energy& target) : target(target) {}
    int dimension() const override { return target.dimension(); }
    void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
      target.evaluate(position, gradient, energy);
      add_scaled(gradient.values(), position.values(), 1 - beta, beta);
      if (energy) add_scaled(*energy, lane_dots(position, position), (1 - beta) / 2, beta);
    }
    Energy& target;
    float beta = 0;
  };

  /// The log weights of plain AIS, each an estimate of log Z.
  static std::vector<double> plain_ais(Energy& target, int temperatures) {
    GaussianBridge bridge(target);
    Random random(0, "plain ais");
    Chains chains(target.dimension());
    Hmc hmc(target.dimension());
    random.fill_normal(chains.position.values());
    chains.refresh(bridge);
    std::vector<double> weights(kLanes, target.dimension() * std::log(2 * M_PI) / 2);
    for (int t = 1; t <= temperatures; ++t) {
      const Lanes before = chains.energy;
      bridge.beta = static_cast<float>(t) / temperatures;
      chains.refresh(bridge);
      for (int lane = 0; lane < kLanes; ++lane) weights[lane] -= chains.energy[lane] - before[lane];
      hmc.transition(bridge, chains, Lanes(0.3F), 5, random);
    }
    return weights;
  }

  /// A Gaussian RBM with one unit, whose mode lies `distance` out and has e^log_odds of the mass
  /// of the one at the origin.
  static Parameters far_mode(int inputs, float distance, float log_odds) {
    Parameters parameters = test::random_mcrbm(inputs, 0, 0, 1);
    parameters[Mcrbm::kW].fill(distance / std::sqrt(inputs));
    parameters[Mcrbm::kBm].fill(log_odds - distance * distance / 2);
    parameters[Mcrbm::kBv].fill(0);
    parameters[Mcrbm::kSigma].fill(1);
    return parameters;
  }

 private slots:
  void the_energy_on_a_sphere_has_the_right_gradient() {
    const Parameters parameters = test::random_mcrbm(6, 5, 4, 3);
    McrbmEnergy energy(parameters);
    SphereEnergy sphere(energy);
    sphere.radii = Lanes(1.5F);
    COMPARE_NEAR(test::worst_slope_error(sphere), 0, 0.01);
  }

  void a_planar_mcrbm_matches_quadrature() {
    const McrbmModel model(kMcrbm, test::random_mcrbm(2, 5, 4, 3));
    COMPARE_NEAR(test::evaluated_log_normaliser(model), test::planar_log_normaliser(model), 0.1);
  }

  void both_modes_of_a_radial_mcrbm_count_where_plain_ais_sees_one() {
    constexpr float kBias = 7.1F;
    const McrbmModel model(kMcrbm, test::radial_mcrbm(kBias));
    const double exact = test::radial_log_mass(kBias, 0, 20);
    COMPARE_NEAR(test::evaluated_log_normaliser(model), exact, 0.1);

    const std::vector<double> weights = plain_ais(*model.free_energy(), 1000);
    const MeanAndError plain = mean_and_error(weights);
    QVERIFY(log_sum_exp(weights) - std::log(kLanes) < exact - 4);
    QVERIFY(plain.standard_error < 0.05);  // And with no warning.
  }

  void a_broad_mode_counts_where_an_outward_run_stays_in_a_narrow_one() {
    const McrbmModel model(kMcrbm, test::two_phase_mcrbm());
    const double exact = test::two_phase_log_normaliser();
    QVERIFY(anneal_outward(model.radial_target(), {4}).log_normaliser < exact - 0.3);
    // The patch lies in the broad mode, from which an inward run would never reach the other.
    const Matrix patch = Random(0, "test").normal_matrix(1, model.dimension());
    const Evaluation result = evaluate(model, patch);
    QVERIFY2(result.settled, result.verdict.c_str());
    const double expected = -model.free_energies(patch)[0] - exact;
    COMPARE_NEAR(result.log_likelihood, expected, 0.15);
    COMPARE_NEAR(result.cross_check.value().log_likelihood, expected, 0.3);
  }

  void an_estimate_that_counts_two_modes_of_four_is_not_settled() {
    const McrbmModel model(kMcrbm, test::four_phase_mcrbm());
    const Matrix patch = Random(0, "test").normal_matrix(1, model.dimension());
    const Evaluation result = evaluate(model, patch, {.max_effort = 4});
    QVERIFY(!result.cross_check.value().agrees);
  }

  void samples_share_out_between_a_narrow_mode_and_a_broad_one() {
    const McrbmModel model(kMcrbm, test::two_phase_mcrbm());
    // With the units off, the mass is that of the Gaussian.
    const double expected = std::exp(50 * std::log(2 * M_PI) - test::two_phase_log_normaliser());
    const Matrix samples = model.sample(640, 1, {});
    const std::vector<float> pooled = row_norms(samples.block(0, 0, 640, 50));
    COMPARE_NEAR(std::ranges::count_if(pooled, [](float r) { return r > 4; }) / 640.0, expected,
                 0.07);
  }

  void samples_share_out_between_the_modes() {
    constexpr float kBias = 6.8F;
    const McrbmModel model(kMcrbm, test::radial_mcrbm(kBias));
    const double expected =
        std::exp(test::radial_log_mass(kBias, 0, 6) - test::radial_log_mass(kBias, 0, 20));
    QVERIFY(expected > 0.2 && expected < 0.8);
    const std::vector<float> radii = row_norms(model.sample(640, 1, {}));
    COMPARE_NEAR(std::ranges::count_if(radii, [](float r) { return r < 6; }) / 640.0, expected,
                 0.06);
  }

  void samples_have_the_moments_of_the_model() {
    for (const int inputs : {1, 4}) {
      const McrbmModel model(kGrbm, far_mode(inputs, 3, 1));
      const Matrix samples = model.sample(4000, 2, {});
      const double on = 1 / (1 + std::exp(-1));
      const double shift = 3 / std::sqrt(inputs);
      const Matrix sums = product(Matrix(1, 4000, 1), samples);
      const Matrix squares = product(transpose(samples), samples);
      for (int i = 0; i < inputs; ++i) {
        COMPARE_NEAR(sums(0, i) / 4000, on * shift, 0.1);
        COMPARE_NEAR(squares(i, 0) / 4000 / ((i == 0) + on * shift * shift), 1, 0.07);
      }
    }
  }

  void models_of_any_scale_are_scored() {
    for (const float sigma : {1e-3F, 1e3F}) {
      Parameters parameters = far_mode(10, 0, -30);
      parameters[Mcrbm::kSigma].fill(sigma);
      const McrbmModel model(kGrbm, parameters);
      COMPARE_NEAR(anneal_outward(model.radial_target(), {}).log_normaliser,
                   5 * std::log(2 * M_PI * sigma * sigma), 0.01);
    }
  }

  void a_mode_far_from_the_data_is_counted_or_reported() {
    const double gaussian = 10 * std::log(2 * M_PI);
    COMPARE_NEAR(test::evaluated_log_normaliser(McrbmModel(kGrbm, far_mode(20, 6, 3))),
                 gaussian + std::log1p(std::exp(3)), 0.1);
    // No outward run can stumble on this one.
    const McrbmModel hidden(kGrbm, far_mode(60, 40, 20));
    const Evaluation result = evaluate(hidden, Matrix(1, 60, 1), {.max_effort = 2});
    QVERIFY(!result.settled);
    QVERIFY(result.cross_check.value().log_likelihood < result.log_likelihood - 15);
  }

  void results_do_not_depend_on_the_threads() {
    const McrbmModel model(kMcrbm, test::random_mcrbm(5, 6, 4, 3));
    const auto outcome = [&](int threads) {
      const ThreadLimit limit(threads);
      return std::pair(anneal_outward(model.radial_target(), {0.2}).probabilities,
                       model.sample(70, 3, {}));
    };
    QVERIFY(outcome(1) == outcome(2));
  }

  void annealing_stops_when_asked() {
    std::stop_source source;
    source.request_stop();
    const McrbmModel model(kMcrbm, test::random_mcrbm(5, 6, 4, 3));
    QVERIFY_THROWS_EXCEPTION(Cancelled, model.sample(1, 0, {source.get_token()}));
  }
};

PATCHSCOPE_TEST(RadialAnnealingTest)

}  // namespace patchscope

#include "radial_annealing_test.moc"
