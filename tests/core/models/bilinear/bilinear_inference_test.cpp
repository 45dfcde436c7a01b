#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/direct_posterior.h"
#include "core/models/bilinear/inference/inference.h"
#include "core/models/capabilities.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

using test::made_parameters;

class BilinearInferenceTest : public QObject {
  Q_OBJECT

  static void add_models() {
    QTest::addColumn<Parameters>("model");
    const test::Sizes square{3, 3, 3, 2};
    const std::string correlated = "correlated-lognormal";
    QTest::newRow("exponential") << made_parameters(square, "exponential");
    QTest::newRow("gamma") << made_parameters(square, "exponential", 0.5F);
    QTest::newRow("laplace") << made_parameters(square, "laplace");
    QTest::newRow("generalised Gaussian") << made_parameters(square, "laplace", 1.6F);
    QTest::newRow("lognormal") << made_parameters(square, "lognormal", 0.7F);
    QTest::newRow("correlated") << made_parameters(square, correlated);
    QTest::newRow("learned contrast") << made_parameters(square, "learned-contrast");
    QTest::newRow("undercomplete") << made_parameters({5, 3, 3, 2}, correlated);
    QTest::newRow("overcomplete") << made_parameters({3, 5, 5, 2}, "exponential");
    QTest::newRow("wide theta") << made_parameters({3, 3, 5, 2}, correlated);
    QTest::newRow("narrow theta") << made_parameters({3, 3, 2, 2}, correlated);
    QTest::newRow("linear") << linear_parameters(made_parameters({3, 2, 2, 2}, correlated).phi,
                                                 0.3F);
    Parameters signed_psi = made_parameters(square, "lognormal");
    signed_psi.psi(0, 1) = -0.8F;
    QTest::newRow("signed psi") << signed_psi;
  }

  static Matrix drawn(const Parameters& model, int count) {
    return make_bilinear_model(model)->sample(count, 3);
  }

  static void check_against_quadrature(const Parameters& model, Coordinates coordinates) {
    const Matrix patches = drawn(model, 2);
    const Estimate estimate = annealed_likelihood(model, patches, {.effort = 24}, {}, coordinates);
    for (int i = 0; i < patches.rows(); ++i) {
      COMPARE_NEAR(estimate.per_item[i], test::exact_log_likelihood(model, patches.row(i)), 0.1);
    }
  }

 private slots:
  // These models are too small to share out.
  void initTestCase() { set_thread_count(1); }

  void gradients_match_finite_differences_data() { add_models(); }
  void gradients_match_finite_differences() {
    QFETCH(Parameters, model);
    Random random(0, "test");
    for (const Coordinates coordinates : {Coordinates::best, Coordinates::direct}) {
      const PosteriorSource source(model, coordinates);
      const std::unique_ptr<Posterior> posterior = source.make();
      posterior->observe(drawn(model, kLanes).transposed());
      for (const float beta : {1.F, 0.3F}) {
        posterior->set_beta(beta);
        const Tile position = random.normal_matrix(posterior->dimension(), kLanes, 0.5F);
        COMPARE_NEAR(test::gradient_gap(*posterior, position), 0, 0.01);
      }
    }
    const std::unique_ptr<Energy> joint = make_joint_energy(model);
    COMPARE_NEAR(test::gradient_gap(*joint, random.normal_matrix(joint->dimension(), kLanes, 0.5F)),
                 0, 0.01);
  }

  void likelihood_matches_quadrature_data() { add_models(); }
  void likelihood_matches_quadrature() {
    QFETCH(Parameters, model);
    check_against_quadrature(model, Coordinates::best);
    check_against_quadrature(model, Coordinates::direct);
  }

  void annealing_copes_with_strong_coupling_data() {
    QTest::addColumn<int>("features");
    QTest::newRow("complete") << 5;
    QTest::newRow("overcomplete") << 6;
  }
  void annealing_copes_with_strong_coupling() {
    QFETCH(int, features);
    Parameters model = made_parameters({5, features, features, 2}, "lognormal", 0.5F);
    // Neighbouring features correlate at 0.9.
    for (int m = 1; m < features; ++m) {
      add_scaled(model.theta.row(m), model.theta.row(m - 1), 0.9F, 0.44F);
    }
    const Matrix patches = drawn(model, 16);
    const Estimate estimate = annealed_likelihood(model, patches, {.effort = 8}, {});
    double error = 0;
    for (int i = 0; i < patches.rows(); ++i) {
      error += estimate.per_item[i] - test::exact_log_likelihood(model, patches.row(i));
    }
    COMPARE_NEAR(error / patches.rows(), 0, 0.1);
  }

  void a_cusped_prior_matches_quadrature() {
    check_against_quadrature(made_parameters({3, 3, 3, 2}, "laplace", 0.6F), Coordinates::best);
  }

  void a_nearly_constant_d_gives_the_linear_gaussian_likelihood() {
    Parameters model = made_parameters({6, 6, 6, 6}, "lognormal", 1e-3F);
    model.psi = Matrix::identity(6, 6);
    const Matrix patches = drawn(model, 2);
    const Estimate estimate = annealed_likelihood(model, patches, {.effort = 24}, {});
    for (int i = 0; i < patches.rows(); ++i) {
      COMPARE_NEAR(estimate.per_item[i],
                   test::linear_gaussian_log_likelihood(model, patches.row(i)), 0.1);
    }
  }

  void bounds_close_in_as_the_annealing_lengthens_data() { add_models(); }
  void bounds_close_in_as_the_annealing_lengthens() {
    QFETCH(Parameters, model);
    const Bounds brief = bidirectional_bounds(model, 64, {.effort = 0.07}, {});
    const Bounds lengthy = bidirectional_bounds(model, 64, {.effort = 12}, {});
    QVERIFY(brief.upper - brief.lower > std::max(0.1, 2 * (lengthy.upper - lengthy.lower)));
    COMPARE_NEAR(lengthy.upper - lengthy.lower, 0, 0.25);
  }

  void the_mode_is_a_stationary_point_data() { add_models(); }
  void the_mode_is_a_stationary_point() {
    QFETCH(Parameters, model);
    const Matrix patches = drawn(model, kLanes);
    const Matrix codes = posterior_modes(model, patches, {}).transposed();
    const DirectFrame frame(model);
    DirectPosterior posterior(frame);
    posterior.observe(patches.transposed());
    Chains mode(posterior.dimension());
    Random random(0, "test");
    posterior.place({codes.row_range(0, model.c_size()), codes.row_range(model.c_size(), 2)},
                    mode.position, random);
    mode.refresh(posterior);
    for (int i = 0; i < codes.rows(); ++i) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const float slope = mode.gradient(i, lane);
        if (i < model.c_size() || codes(i, lane) != 0) {
          COMPARE_NEAR(slope, 0, 0.051);
        } else {
          // At d = 0 the prior's slope of 1 must outweigh the likelihood's pull.
          QVERIFY((model.prior->traits().is_signed ? std::abs(slope) : -slope) < 1.051);
        }
      }
    }
  }

  void posterior_means_average_to_the_prior_mean() {
    const Parameters model = made_parameters({3, 3, 3, 2}, "exponential");
    const Matrix codes = posterior_means(model, drawn(model, 2048), {});
    const Matrix mean = product(Matrix(1, codes.rows(), 1.F / 2048), codes);
    COMPARE_NEAR(mean(0, 0), 0, 0.08);
    COMPARE_NEAR(mean(0, 3), 1, 0.08);
    COMPARE_NEAR(mean(0, 4), 1, 0.08);
  }

  void the_linear_mode_is_a_soft_threshold_for_an_orthonormal_basis() {
    const ModelPtr model = make_linear_model(linear_parameters(Matrix::identity(3, 3), 0.5F));
    const Matrix codes = model->as<Encoder>().encode(Matrix(1, 3, std::array{2.F, 0.1F, -1.F}));
    COMPARE_NEAR(codes(0, 0), 1.75, 0.01);
    QCOMPARE(codes(0, 1), 0.F);
    COMPARE_NEAR(codes(0, 2), -0.75, 0.01);
  }

  void variational_codes_are_exact_for_independent_features() {
    Parameters model = made_parameters({2, 2, 2, 2}, "exponential");
    model.phi = model.theta = model.psi = Matrix::identity(2, 2);
    const Matrix patch(1, 2, std::array{3.F, -1.F});
    for (const float sigma : {0.F, 1.5F}) {
      const Matrix code =
          make_bilinear_model(model)->as<VariationalEncoder>().variational_codes(patch, sigma);
      const double noise = std::pow(sigma > 0 ? sigma : model.sigma, 2);
      for (const int m : {0, 1}) {
        const double x = patch(0, m);
        const auto log_posterior = [&](double d) {
          return std::log(d) - d - (std::log(d * d + noise) + x * x / (d * d + noise)) / 2;
        };
        double d = 0.01;
        while (log_posterior(d + 0.001) > log_posterior(d)) d += 0.001;
        const double a = x * d * d / (d * d + noise);
        COMPARE_NEAR(code(0, m), std::max(a, 0.0), 0.02);
        COMPARE_NEAR(code(0, 2 + m), std::max(-a, 0.0), 0.02);
        COMPARE_NEAR(code(0, 4 + m), d, 0.03);
      }
    }
  }

  void raising_weak_features_adds_no_gain() {
    Parameters model = made_parameters({2, 3, 3, 3}, "exponential");
    model.theta = model.psi = Matrix::identity(3, 3);
    model.theta(0, 0) = 0.1F;
    raise_weak_features(model);
    COMPARE_NEAR(model.theta(0, 0) / model.theta(1, 1), 0.49, 1e-5);
    COMPARE_NEAR(model.theta(0, 0) * model.theta(1, 1) * model.theta(2, 2), 0.1, 1e-5);
  }

  void renormalising_keeps_the_density() {
    Parameters model = made_parameters({3, 4, 4, 2}, "lognormal");
    const Matrix patch = drawn(model, 1);
    const double before = test::exact_log_likelihood(model, patch.row(0));
    renormalise(model, true, true);
    COMPARE_NEAR(test::exact_log_likelihood(model, patch.row(0)), before, 1e-4);
    COMPARE_NEAR(column_norms(model.phi)[2], 1, 1e-5);
    COMPARE_NEAR(row_norms(model.psi)[1], 1, 1e-5);
  }

  void the_groups_contributions_sum_to_the_reconstruction() {
    const ModelPtr model = make_bilinear_model(made_parameters({3, 4, 4, 2}, "lognormal"));
    const Matrix patch = model->sample(1, 0);
    const Matrix code = model->as<Encoder>().encode(patch);
    const Matrix parts = model->as<Groups>().contributions(0, code, patch);
    const Matrix whole = model->as<Encoder>().decode(code, patch);
    for (int l = 0; l < 3; ++l) COMPARE_NEAR(parts(0, l) + parts(1, l), whole(0, l), 1e-4);
  }
};

PATCHSCOPE_TEST(BilinearInferenceTest)

}  // namespace patchscope::bilinear

#include "bilinear_inference_test.moc"
