#include <cmath>
#include <numeric>

#include "core/analysis/likelihood.h"
#include "core/base/error.h"
#include "core/models/mcrbm/topography.h"
#include "core/models/undirected/coordinates.h"
#include "core/numeric/mean_and_error.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/undirected/undirected_oracles.h"
#include "tests/support/suite.h"

namespace patchscope {

class UndirectedLearnerTest : public QObject {
  Q_OBJECT

  static Settings small(const std::string& kind, Settings changes = {}) {
    changes.values.insert({{"model.size", 9}, {"model.mean_units", 4}, {"train.batch_size", 128}});
    return test::settings_of(kind, changes);
  }

  static double exact_likelihood(const Learner& learner, const Matrix& data) {
    const auto model = std::dynamic_pointer_cast<const UndirectedModel>(learner.model());
    // A circle is so easy to anneal on that this is nearly exact too.
    if (model->contrast())
      return mean_and_error(model->log_likelihood(data, {1}, {}).per_item).mean;
    return -mean_and_error(model->free_energies(data)).mean - test::planar_log_normaliser(*model);
  }

  static void add_learning_rules() {
    QTest::addColumn<QString>("kind");
    QTest::addColumn<QString>("learner");
    QTest::addColumn<QString>("rule");
    QTest::addColumn<int>("transitions");
    QTest::addColumn<QString>("contrast");
    for (const char* learner : {"fast", "paper"}) {
      for (const char* rule : {"cd", "pcd", "fast-pcd", "mpf"}) {
        QTest::addRow("%s %s", learner, rule) << "mcrbm" << learner << rule << 1 << "gaussian";
      }
      QTest::addRow("%s cd-5", learner) << "mcrbm" << learner << "cd" << 5 << "gaussian";
      for (const char* kind : {"crbm", "grbm", "student"}) {
        QTest::addRow("%s %s", learner, kind) << kind << learner << "pcd" << 1 << "gaussian";
      }
    }
    for (const char* rule : {"cd", "pcd", "fast-pcd", "mpf"}) {
      QTest::addRow("learned contrast %s", rule) << "mcrbm"
                                                 << "fast" << rule << 1 << "learned";
    }
  }

  static std::unique_ptr<Learner> start_row(const std::shared_ptr<const Matrix>& data) {
    QFETCH(QString, kind);
    QFETCH(QString, learner);
    QFETCH(QString, rule);
    QFETCH(int, transitions);
    QFETCH(QString, contrast);
    const Settings changes{{{"train.learner", learner.toStdString()},
                            {"model.contrast", contrast.toStdString()},
                            {"train.rule", rule.toStdString()},
                            {"train.transitions", transitions}}};
    return family(kind.toStdString()).start({small(kind.toStdString(), changes), data, 7});
  }

  const std::shared_ptr<const Matrix> plane_ = test::sparse_mixtures(4000, 2);
  const std::shared_ptr<const Matrix> space_ = test::sparse_mixtures(1000, 5);

 private slots:
  void learning_raises_the_exact_likelihood_data() { add_learning_rules(); }
  void learning_raises_the_exact_likelihood() {
    const auto learner = start_row(plane_);
    const double before = exact_likelihood(*learner, *plane_);
    test::run_steps(*learner, 0, 800, 800);
    const double gain = exact_likelihood(*learner, *plane_) - before;
    QVERIFY2(gain > 0.05, qPrintable(QString::number(gain)));
  }

  void pushing_a_step_is_the_transpose_of_pulling_a_gradient() {
    Random random(0, "coordinates");
    Matrix array(3, 21);
    random.fill_uniform(array.values());
    normalise_pools(array, array);
    const Matrix gradient = random.normal_matrix(3, 21);
    for (const Coordinates coordinates :
         {Coordinates::plain, Coordinates::positive, Coordinates::filters, Coordinates::pools}) {
      Matrix pulled;
      pull_gradient(coordinates, array, gradient, pulled);
      const Matrix step = random.normal_matrix(pulled.rows(), pulled.cols());
      Matrix change = array;
      push_step(coordinates, array, step, change);
      COMPARE_NEAR(dot(change.values(), gradient.values()), dot(step.values(), pulled.values()),
                   1e-4);
    }
  }

  void the_constraints_hold_data() {
    QTest::addColumn<QString>("learner");
    QTest::newRow("fast") << "fast";
    QTest::newRow("paper") << "paper";
  }
  void the_constraints_hold() {
    QFETCH(QString, learner);
    const Settings settings = small("mcrbm", {{{"train.learner", learner.toStdString()},
                                               {"train.equal_lengths", true},
                                               {"train.p_rate", 20.0},
                                               {"model.pooling", "topographic"},
                                               {"model.window", 2},
                                               {"model.mask", true}}});
    Record start = family("mcrbm").start({settings, space_})->model()->record();
    const Matrix mask = start.matrix("P", 9, 4);
    for (int f = 0; f < 9; ++f) start.matrices["P"](f, 2) = 0;
    const auto trained = family("mcrbm").start({settings, space_, 0, family("mcrbm").load(start)});
    test::run_steps(*trained, 0, 100, 100);
    const Record end = trained->model()->record();
    const Matrix& pools = end.matrix("P");
    QVERIFY(pools != mask);
    for (int unit = 0; unit < 4; ++unit) {
      double total = 0;
      for (int f = 0; f < 9; ++f) {
        QVERIFY(mask(f, unit) > 0 ? pools(f, unit) >= 0 : pools(f, unit) == 0);
        total += pools(f, unit);
      }
      COMPARE_NEAR(total, 1, 1e-5);
    }
    const std::vector<float> lengths = column_norms(end.matrix("C"));
    COMPARE_NEAR(std::ranges::min(lengths), std::ranges::max(lengths), 1e-4);
    QCOMPARE(trained->model()->banks().front().sheet_columns, 3);
  }

  void p_waits_and_frozen_parts_stay() {
    Settings settings = small("mcrbm", {{{"train.freeze_w", true}, {"train.learn_sigma", false}}});
    const auto learner = family("mcrbm").start({settings, space_});
    const Record first = learner->model()->record();
    test::run_steps(*learner, 0, 5, 100);
    const Record early = learner->model()->record();
    QVERIFY(early.matrix("P") == first.matrix("P") && early.matrix("C") != first.matrix("C"));
    learner->configure(settings.set("train.freeze_c", true));
    test::run_steps(*learner, 5, 40, 100);
    const Record late = learner->model()->record();
    QVERIFY(late.matrix("P") != first.matrix("P") && late.matrix("C") == early.matrix("C"));
    QVERIFY(late.matrix("W") == first.matrix("W") && late.attributes == first.attributes);
  }

  void live_changes_show_at_once() {
    Settings settings = small("mcrbm", {{{"model.contrast", "gaussian"}}});
    const auto learner = family("mcrbm").start({settings, space_});
    test::run_steps(*learner, 0, 20, 100);
    const Record before = learner->model()->record();
    settings.set("model.covariance_bias", settings.number("model.covariance_bias") + 3);
    learner->configure(settings.set("model.sigma", 0.5).set("train.rejection", 0.6));
    const Record after = learner->model()->record();
    COMPARE_NEAR(after.vector("bc")[4], before.vector("bc")[4] + 3, 1e-5);
    QVERIFY(after.vector("bm") == before.vector("bm"));
    QCOMPARE(after.attributes.number("sigma"), 0.5);
    test::run_steps(*learner, 20, 400, 400);
    const std::vector<Measure> measures = learner->measures();
    COMPARE_NEAR(std::ranges::find(measures, "rejection-rate", &Measure::id)->value, 0.6, 0.05);
  }

  void the_fast_learner_keeps_low_and_high_contrasts() {
    Matrix data = Random(1, "two contrasts").normal_matrix(4000, 12);
    for (int n = 0; n < data.rows(); ++n) scale(data.row(n), n % 2 == 0 ? 0.2F : 1.4F);
    const auto learner =
        family("crbm").start({small("crbm", {{{"model.size", 24}, {"model.contrast", "gaussian"}}}),
                              std::make_shared<Matrix>(std::move(data))});
    test::run_steps(*learner, 0, 1500, 1500);
    const std::vector<float> radii = row_norms(learner->model()->sample(1000, 0));
    COMPARE_NEAR(std::ranges::count_if(radii, [](float r) { return r < 1.5; }), 500, 100);
  }

  void a_learned_sigma_starts_at_the_patches_scale() {
    auto data = std::make_shared<Matrix>(Random(1, "faint").normal_matrix(500, 6, 0.02F));
    const auto first_sigma = [&](bool learned) {
      const Settings settings = small("grbm", {{{"train.learn_sigma", learned}}});
      return family("grbm").start({settings, data})->model()->record().attributes.number("sigma");
    };
    COMPARE_NEAR(first_sigma(true), 0.02, 0.001);
    QCOMPARE(first_sigma(false), 1.0);
  }

  void impossible_settings_and_data_are_refused() {
    const auto start = [&](const std::string& kind, const Settings& changes, const auto& data) {
      return family(kind).start({small(kind, changes), data});
    };
    QVERIFY_THROWS_EXCEPTION(InputError, start("student", {{{"model.size", 4}}}, space_));
    const Settings sheet{{{"model.pooling", "topographic"}, {"model.sheet_columns", 2}}};
    QVERIFY_THROWS_EXCEPTION(InputError, start("mcrbm", sheet, space_));
    QVERIFY_THROWS_EXCEPTION(InputError, start("mcrbm", {}, std::make_shared<Matrix>(9, 3)));
  }

  void a_single_patch_is_learned_without_harm() {
    const auto learner =
        family("mcrbm").start({small("mcrbm"), std::make_shared<Matrix>(1, 3, 0.5F)});
    test::run_steps(*learner, 0, 50, 50);
    QVERIFY(all_finite(learner->model()->sample(4, 0).values()));
  }
};

PATCHSCOPE_TEST(UndirectedLearnerTest)

}  // namespace patchscope

#include "undirected_learner_test.moc"
