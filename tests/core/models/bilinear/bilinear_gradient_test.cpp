#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/adapted_posterior.h"
#include "core/models/bilinear/learners/batch_update.h"
#include "core/models/bilinear/learners/maximisation.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

class BilinearGradientTest : public QObject {
  Q_OBJECT

 private slots:
  void the_misfits_gradients_match_finite_differences() {
    Parameters model = test::made_parameters({3, 4, 5, 2}, "exponential");
    const std::vector<CompletedTile> tiles = {
        {Random(0, "test").normal_matrix(3, kLanes), draw_latents(model, kLanes, 0)}};
    const Misfit misfit = mean_misfit(model, tiles);
    for (const auto& [matrix, gradient] : {std::pair{&model.phi, &misfit.by_phi},
                                           {&model.theta, &misfit.by_theta},
                                           {&model.psi, &misfit.by_psi}}) {
      for (std::size_t i = 0; i < matrix->size(); ++i) {
        const float value = std::exchange(matrix->values()[i], matrix->values()[i] + 0.05F);
        const double above = mean_misfit(model, tiles).value;
        matrix->values()[i] = value - 0.05F;
        const double below = mean_misfit(model, tiles).value;
        matrix->values()[i] = value;
        COMPARE_NEAR(gradient->values()[i], (above - below) / 0.1, 1e-3);
      }
    }
  }

  void the_fast_gradients_match_differences_of_the_exact_likelihood_data() {
    QTest::addColumn<Parameters>("model");
    for (const int inputs : {2, 3, 4}) {
      QTest::addRow("%d inputs", inputs)
          << test::made_parameters({inputs, 3, 3, 2}, "lognormal", 0.5F);
    }
  }
  void the_fast_gradients_match_differences_of_the_exact_likelihood() {
    QFETCH(Parameters, model);
    const AdaptedFrame frame(model);
    model.theta = frame.coupling.theta;
    model.psi = frame.coupling.psi.values();
    const Matrix patch = make_bilinear_model(model)->sample(1, 4);
    Tile patches = make_tile(model.inputs());
    load_tile(patch, 0, patches);
    AdaptedPosterior posterior(frame);
    posterior.observe(patches);
    Chains chains(posterior.dimension());
    chains.refresh(posterior);
    Hmc hmc(posterior.dimension());
    Random random(0, "test");
    constexpr int kTiles = 3000;
    PosteriorSamples batch(model, kTiles);
    double by_log_sigma = 0;
    for (int i = -50; i < kTiles; ++i) {
      hmc.transition(posterior, chains, Lanes(0.1F + 0.2F * random.uniform()), 10, random);
      if (i < 0) continue;
      Tile position = chains.position;
      posterior.to_stored(position, batch, i);
      by_log_sigma += batch.by_log_sigma[i] / batch.count();
    }

    const auto slope = [&](const std::function<void(Parameters&, float)>& move) {
      Parameters above = model;
      Parameters below = model;
      move(above, 0.01F);
      move(below, -0.01F);
      return (test::exact_log_likelihood(above, patch.row(0)) -
              test::exact_log_likelihood(below, patch.row(0))) /
             0.02;
    };
    COMPARE_NEAR(-by_log_sigma, slope([](Parameters& p, float h) { p.sigma *= std::exp(h); }),
                 0.04);
    const Matrix by_phi = relative_phi_gradient(batch);
    const Matrix by_theta = relative_theta_gradient(batch);
    const Matrix by_psi = log_psi_gradient(batch, frame);
    for (const auto& entry : {std::pair{0, 0}, {2, 1}}) {
      const int m = entry.first;
      const int n = entry.second;
      const auto move_phi = [&](Parameters& p, float h) {
        for (int l = 0; l < p.inputs(); ++l) p.phi(l, n) += h * p.phi(l, m);
      };
      COMPARE_NEAR(by_phi(m, n), slope(move_phi), 0.04);
      COMPARE_NEAR(by_theta(m, n), slope([&](Parameters& p, float h) {
                     add_scaled(p.theta.row(m), model.theta.row(n), h);
                   }),
                   0.04);
      COMPARE_NEAR(by_psi(m, n), slope([&](Parameters& p, float h) { p.psi(m, n) *= std::exp(h); }),
                   0.04);
    }
  }

  void biased_particles_do_not_carry_off_the_gain_of_a_signed_group() {
    Parameters model = test::made_parameters({4, 4, 4, 2}, "laplace");
    model.psi = Matrix(4, 2, std::vector<float>{1, 0, 1, 0, 0, 1, 0, 1});
    const auto log_gain = [&](int group) {
      const std::vector<float> lengths = column_norms(model.phi);
      const std::vector<float> spreads = row_norms(model.theta);
      double sum = 0;
      for (const int m : {2 * group, 2 * group + 1}) {
        sum += std::log(lengths[m] * spreads[m] * model.psi(m, group)) / 2;
      }
      return sum;
    };
    const AdaptedFrame frame(model);
    AdaptedPosterior posterior(frame);
    Random random(0, "test");
    // Draws from the prior: d has the right size, but knows nothing of these loud patches.
    PosteriorSamples batch(model, 16);
    for (int tile = 0; tile < 16; ++tile) {
      posterior.observe(random.normal_matrix(4, kLanes, 3));
      Tile position = make_tile(posterior.dimension());
      posterior.draw(position, random);
      posterior.to_stored(position, batch, tile);
    }
    const std::array before = {log_gain(0), log_gain(1)};
    BatchUpdate update;
    for (int i = 0; i < 20; ++i) update.apply(batch, frame, {.phi = 0.01F, .psi = 0.04F}, model);
    for (const int group : {0, 1}) COMPARE_NEAR(log_gain(group), before[group], 0.03);
  }
};

PATCHSCOPE_TEST(BilinearGradientTest)

}  // namespace patchscope::bilinear

#include "bilinear_gradient_test.moc"
