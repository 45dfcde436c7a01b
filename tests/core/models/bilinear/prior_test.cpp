#include "core/base/error.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/inference.h"
#include "core/models/bilinear/learners/options.h"
#include "core/models/family.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

/// What every registered prior must satisfy. A new one needs no entry here.
class PriorTest : public QObject {
  Q_OBJECT

  static void add_priors() {
    QTest::addColumn<Parameters>("model");
    for (const PriorType& type : prior_types()) {
      QTest::newRow(type.name.c_str()) << test::made_parameters({3, 3, 3, 2}, type.name);
    }
  }

  static std::vector<float> norm_percentiles(const Matrix& patches) {
    std::vector<float> norms = row_norms(patches);
    std::ranges::sort(norms);
    std::vector<float> percentiles;
    for (const int percent : {10, 50, 90, 99}) {
      percentiles.push_back(norms[norms.size() * percent / 100]);
    }
    return percentiles;
  }

 private slots:
  void initTestCase() { set_thread_count(1); }

  void the_energy_has_the_gradient_that_it_claims_data() { add_priors(); }
  void the_energy_has_the_gradient_that_it_claims() {
    QFETCH(Parameters, model);
    const std::unique_ptr<Energy> joint = make_joint_energy(model);
    const Tile position = Random(0, "test").normal_matrix(joint->dimension(), kLanes, 0.5F);
    COMPARE_NEAR(test::gradient_gap(*joint, position), 0, 0.01);
  }

  void the_draws_and_the_energy_are_of_one_density_data() { add_priors(); }
  void the_draws_and_the_energy_are_of_one_density() {
    QFETCH(Parameters, model);
    const Matrix patches = make_bilinear_model(model)->sample(2, 3);
    const Estimate estimate = annealed_likelihood(model, patches, {.effort = 12}, {});
    for (int i = 0; i < patches.rows(); ++i) {
      COMPARE_NEAR(estimate.per_item[i], test::sampled_log_likelihood(model, patches.row(i)), 0.1);
    }
  }

  void the_plotted_curve_is_the_density_of_the_draws_data() { add_priors(); }
  void the_plotted_curve_is_the_density_of_the_draws() {
    QFETCH(Parameters, model);
    Random random(0, "test");
    const Matrix values = model.prior->plotted_values(model.prior->draw(2, 20000, random));
    const PriorCurve curve = model.prior->curve();
    double area = 0;
    for (std::size_t i = 1; i < curve.x.size(); ++i) {
      area += (curve.x[i] - curve.x[i - 1]) * (curve.density[i] + curve.density[i - 1]) / 2;
      if (i % 20 != 0) continue;
      const auto inside = std::ranges::count_if(
          values.values(), [&](float value) { return value > curve.x[0] && value < curve.x[i]; });
      COMPARE_NEAR(static_cast<double>(inside) / values.size(), area, 0.01);
    }
  }

  void a_common_factor_shows_as_an_error_of_scale_data() { add_priors(); }
  void a_common_factor_shows_as_an_error_of_scale() {
    QFETCH(Parameters, model);
    Random random(0, "test");
    Matrix d = model.prior->draw(2, 20000, random);
    scale(d.values(), 3);
    for (const float error : model.prior->log_scale_errors(d))
      COMPARE_NEAR(error, std::log(3), 0.05);
  }

  void a_stored_prior_loads_as_it_was_data() { add_priors(); }
  void a_stored_prior_loads_as_it_was() {
    QFETCH(Parameters, model);
    const ModelPtr stored = make_bilinear_model(model);
    const ModelPtr loaded = family("bilinear").load(stored->record());
    QVERIFY(loaded->record() == stored->record());
    QVERIFY(loaded->sample(8, 0) == stored->sample(8, 0));
  }

  void a_density_of_contrast_must_be_one() {
    const Record good = to_record(test::made_parameters({3, 3, 3, 2}, "learned-contrast"));
    for (const auto& [column, value] : {std::pair{0, 0.9F}, {2, 0.F}}) {
      Record bad = good;
      bad.matrices["contrast"](0, column) = value;
      QVERIFY_THROWS_EXCEPTION(InputError, from_record(bad));
    }
  }

  void a_held_spread_leaves_the_learned_contrast_alone() {
    const PriorType& type = prior_type("learned-contrast");
    const Settings settings =
        default_settings(type.settings).set("model.hold_spread", true).set("model.spread", 1.5);
    Random random(0, "test");
    const Matrix d = test::made_parameters({4, 4, 4, 4}, type.name).prior->draw(4, 20000, random);
    PriorPtr prior = type.start(settings, {.size = 4, .contrast_variance = 1});
    for (int i = 0; i < 50; ++i) prior = prior->updated(d, 0.3F);

    Matrix u = prior->draw(4, 20000, random);
    COMPARE_NEAR(norm(prior->plotted_values(u).values()) / norm(prior->plotted_values(d).values()),
                 1, 0.03);
    log_magnitudes(u.values());
    multiply(Matrix(4, 4, 0.25F), Matrix(u), u, -1, 1);
    COMPARE_NEAR(norm(u.values()) / std::sqrt(u.size()), 1.5, 0.05);
  }

  void the_default_model_draws_the_contrasts_of_its_patches() {
    // As in photographs, the contrast has a ceiling, and a long tail of flat patches.
    Random random(0, "test");
    Matrix patches = random.normal_matrix(6000, 16);
    for (int i = 0; i < patches.rows(); ++i)
      scale(patches.row(i), 2 * std::pow(random.uniform(), 1.5F));
    const std::vector<float> wanted = norm_percentiles(patches);
    const auto ratios = [&](const Settings& settings) {
      const auto learner = family("bilinear").start({settings, std::make_shared<Matrix>(patches)});
      test::train(*learner, 800);
      std::vector<float> found = norm_percentiles(learner->model()->sample(20000, 0));
      std::ranges::transform(found, wanted, found.begin(), std::divides{});
      return found;
    };
    Settings settings = default_settings(bilinear_settings());
    settings.set("train.batch_size", 512);
    for (const float ratio : ratios(settings)) COMPARE_NEAR(ratio, 1, 0.2);
    QVERIFY(ratios(settings.set("model.prior", "correlated-lognormal")).back() > 1.5F);
  }
};

PATCHSCOPE_TEST(PriorTest)

}  // namespace patchscope::bilinear

#include "prior_test.moc"
