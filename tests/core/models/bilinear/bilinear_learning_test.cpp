#include "core/base/error.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/recovery.h"
#include "core/models/capabilities.h"
#include "core/models/family.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

using test::Changes;
using test::settings_with;
using test::train;

class BilinearLearningTest : public QObject {
  Q_OBJECT

  ModelPtr source_;
  std::shared_ptr<const Matrix> data_;

  void draw_data(const std::string& prior, float shape) {
    source_ = make_bilinear_model(test::made_parameters({4, 4, 4, 4}, prior, shape));
    data_ = std::make_shared<Matrix>(source_->sample(2000, 1));
  }

  std::unique_ptr<Learner> started(const Changes& changes) const {
    return family("bilinear").start({settings_with(changes), data_});
  }

  double held_out_score(const Model& model) const {
    const std::vector<double> scores =
        model.as<Scorer>().log_likelihood(source_->sample(256, 2), {}).per_item;
    return std::accumulate(scores.begin(), scores.end(), 0.0) / 256;
  }

  /// log E x² − 2 log E|x| grows with kurtosis, and a heavy tail does not make it erratic.
  static double peakedness(const Model& model) {
    const Matrix samples = model.sample(20000, 5);
    double absolute = 0;
    for (const float value : samples.values()) absolute += std::abs(value);
    return std::log(dot(samples.values(), samples.values()) * static_cast<double>(samples.size()) /
                    (absolute * absolute));
  }

  static void add_learners() {
    QTest::addColumn<Changes>("changes");
    for (const std::string learner : {"fast", "paper"}) {
      const auto add = [&](const std::string& name, Changes changes) {
        changes.emplace_back("train.learner", learner);
        changes.emplace_back("train.step_size", 0.04);
        QTest::addRow("%s %s", learner.c_str(), name.c_str()) << changes;
      };
      for (const PriorType& type : prior_types()) add(type.name, {{"model.prior", type.name}});
      add("overcomplete", {{"model.size", 6}, {"model.d_size", 3}, {"model.c_size", 8}});
      add("undercomplete", {{"model.size", 3}, {"train.learn_sigma", true}});
    }
    QTest::newRow("few c") << Changes{
        {"model.size", 5}, {"model.c_size", 4}, {"train.step_size", 0.04}};
  }

 private slots:
  void init() {
    // These models are too small to share out.
    set_thread_count(1);
    draw_data("lognormal", 1);
  }

  void learning_raises_the_held_out_likelihood_data() { add_learners(); }
  void learning_raises_the_held_out_likelihood() {
    QFETCH(Changes, changes);
    draw_data(settings_with(changes).text("model.prior"), 1);
    const std::unique_ptr<Learner> learner = started(changes);
    const double before = held_out_score(*learner->model());
    train(*learner, 300);
    const double after = held_out_score(*learner->model());
    QVERIFY2(after > before + 0.1, qPrintable(QString("from %1 to %2").arg(before).arg(after)));
  }

  // The paper's learner would need thousands of steps more.
  void the_fast_learner_reaches_the_source_data() {
    QTest::addColumn<Changes>("changes");
    for (const PriorType& type : prior_types()) {
      QTest::newRow(type.name.c_str()) << Changes{{"model.prior", type.name}};
    }
    QTest::newRow("overcomplete") << Changes{
        {"model.size", 6}, {"model.d_size", 3}, {"model.c_size", 8}};
  }
  void the_fast_learner_reaches_the_source() {
    QFETCH(Changes, changes);
    draw_data(settings_with(changes).text("model.prior"), 1);
    const std::unique_ptr<Learner> learner = started(changes);
    train(*learner, 300);
    COMPARE_NEAR(held_out_score(*learner->model()), held_out_score(*source_), 0.5);
  }

  void a_cancelled_and_resumed_run_on_two_threads_equals_a_plain_one_data() { add_learners(); }
  void a_cancelled_and_resumed_run_on_two_threads_equals_a_plain_one() {
    QFETCH(Changes, changes);
    const auto run = [](Learner& learner, int from, int to) {
      for (int i = from; i < to; ++i) learner.step({i, 1, 1}, {});
    };
    const std::unique_ptr<Learner> plain = started(changes);
    run(*plain, 0, 16);
    set_thread_count(2);
    const std::unique_ptr<Learner> first = started(changes);
    run(*first, 0, 13);
    std::stop_source stopper;
    stopper.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, first->step({13, 1, 1}, stopper.get_token()));
    const std::unique_ptr<Learner> second = started(changes);
    second->restore(first->state());
    run(*second, 13, 16);
    QVERIFY(second->state() == plain->state());
  }

  void a_run_resumed_during_sparse_coding_equals_a_plain_one() {
    const auto run = [](Learner& learner, int from, int to) {
      for (int i = from; i < to; ++i) learner.step({i, 1, static_cast<float>(i) / 25}, {});
    };
    const std::unique_ptr<Learner> plain = started({});
    run(*plain, 0, 14);
    for (const int pause : {5, 12}) {
      const std::unique_ptr<Learner> first = started({});
      run(*first, 0, pause);
      QCOMPARE(first->measures().empty(), pause == 5);
      const std::unique_ptr<Learner> second = started({});
      second->restore(first->state());
      run(*second, pause, 14);
      QVERIFY(second->state() == plain->state());
    }
  }

  void a_frozen_matrix_stays_as_it_is() {
    for (const std::string learner_name : {"fast", "paper"}) {
      for (const auto& [key, name] :
           {std::pair{"phi", "Phi"}, {"psi", "Psi"}, {"theta", "Theta"}, {"omega", "Omega"}}) {
        const auto learner =
            started({{"train.learner", learner_name}, {std::string("train.freeze_") + key, true}});
        const Record before = learner->model()->record();
        train(*learner, 15);
        for (const auto& [other, matrix] : learner->model()->record().matrices) {
          QCOMPARE(matrix == before.matrix(other), (other == "contrast" ? "Omega" : other) == name);
        }
      }
    }
  }

  void each_sparsity_control_outlasts_learning_data() {
    QTest::addColumn<std::string>("prior");
    QTest::addColumn<std::string>("key");
    QTest::addColumn<double>("dense");
    QTest::addColumn<double>("sparse");
    using std::string;
    QTest::newRow("gamma") << string("exponential") << string("model.gamma_shape") << 12.0 << 0.4;
    QTest::newRow("exponent") << string("laplace") << string("model.exponent") << 4.0 << 0.5;
    QTest::newRow("spread") << string("lognormal") << string("model.spread") << 0.2 << 1.3;
    QTest::newRow("held spread") << string("correlated-lognormal") << string("model.spread") << 0.2
                                 << 1.3;
  }
  void each_sparsity_control_outlasts_learning() {
    QFETCH(std::string, prior);
    QFETCH(std::string, key);
    QFETCH(double, dense);
    QFETCH(double, sparse);
    Changes changes = {{"model.prior", prior}, {"model.hold_spread", true}, {key, dense}};
    const std::unique_ptr<Learner> learner = started(changes);
    train(*learner, 500);
    const double before = peakedness(*learner->model());
    changes.back().second = sparse;
    learner->configure(settings_with(changes));
    train(*learner, 1000, 500);
    const double after = peakedness(*learner->model());
    QVERIFY2(after > before + 0.15, qPrintable(QString("from %1 to %2").arg(before).arg(after)));
  }

  void learning_goes_on_through_every_change_of_family() {
    for (const std::string learner_name : {"fast", "paper"}) {
      Changes changes = {
          {"train.learner", learner_name}, {"train.step_size", 0.04}, {"model.prior", "laplace"}};
      const std::unique_ptr<Learner> learner = started(changes);
      int done = 0;
      for (const std::string prior : {"laplace", "lognormal", "exponential", "laplace",
                                      "correlated-lognormal", "learned-contrast"}) {
        changes.back().second = prior;
        learner->configure(settings_with(changes));
        QCOMPARE(learner->model()->record().attributes.text("prior"), prior);
        train(*learner, 200, std::exchange(done, done + 200));
        // It does as well as a learner that had this prior all along.
        const std::unique_ptr<Learner> constant = started(changes);
        train(*constant, 200);
        QVERIFY(held_out_score(*learner->model()) > held_out_score(*constant->model()) - 0.3);
      }
    }
  }

  void the_papers_model_is_recovered() {
    const ModelPtr truth = recovery_model(0);
    const Settings settings = settings_with({{"model.prior", "exponential"},
                                             {"model.sigma", 0.1},
                                             {"model.d_size", 8},
                                             {"train.theta_rate", 0.1}});
    const auto learner =
        family("bilinear").start({settings, std::make_shared<Matrix>(truth->sample(8000, 1))});
    train(*learner, 8000);
    const std::vector<RecoveredMatrix> matrices = match_recovery(*truth, *learner->model());
    QCOMPARE(matrices.size(), 3);
    for (const RecoveredMatrix& matrix : matrices) COMPARE_NEAR(matrix.error, 0, 0.15);
  }

  void only_signed_groups_learn_to_lower_an_amplitude() {
    // The second d drives six features, which reveal it, and lowers the last. The d vary little,
    // since amplitudes that often cross 0 would give the likelihood other maxima.
    Parameters model = test::made_parameters({12, 12, 12, 2}, "exponential", 8);
    model.phi = model.theta = Matrix::identity(12, 12);
    model.psi.fill(0.01F);
    for (int m = 0; m < 12; ++m) model.psi(m, m < 6 ? 1 : 0) = 1;
    const ModelPtr start = make_bilinear_model(model);
    model.psi(11, 1) = -0.3F;
    const auto data = std::make_shared<Matrix>(make_bilinear_model(model)->sample(16000, 1));
    const auto learned = [&](bool signed_groups) {
      const Settings settings = settings_with({{"model.prior", "exponential"},
                                               {"model.group_strengths", "free"},
                                               {"model.gamma_shape", 8.0},
                                               {"model.signed_groups", signed_groups},
                                               {"train.freeze_phi", true},
                                               {"train.freeze_theta", true}});
      const auto learner =
          family("bilinear").start({.settings = settings, .data = data, .model = start});
      train(*learner, 4000);
      return learner->model()->record().matrix("Psi")(11, 1);
    };
    QVERIFY(learned(false) > 0);
    COMPARE_NEAR(learned(true), -0.3, 0.07);
  }

  void a_malformed_model_is_refused() {
    const auto load_with = [&](const std::function<void(Record&)>& damage) {
      Record record = source_->record();
      damage(record);
      return family("bilinear").load(record);
    };
    QVERIFY(load_with([](Record&) {})->record() == source_->record());
    QVERIFY_THROWS_EXCEPTION(InputError,
                             load_with([](Record& r) { r.matrices["Psi"] = Matrix(3, 2); }));
    QVERIFY_THROWS_EXCEPTION(InputError,
                             load_with([](Record& r) { r.attributes.set("sigma", 0.0); }));
    QVERIFY_THROWS_EXCEPTION(InputError,
                             load_with([](Record& r) { r.attributes.set("prior", "cauchy"); }));
    QVERIFY_THROWS_EXCEPTION(InputError, load_with([](Record& r) {
                               r.attributes.set("prior", "correlated-lognormal");
                             }));
  }

  void a_small_pool_of_particles_learns_from_all_the_patches() {
    draw_data("lognormal", 0.7F);
    const auto learned = [&](int particles) {
      auto learner = started({{"model.prior", "lognormal"},
                              {"model.spread", 0.7},
                              {"train.particles", particles},
                              {"train.batch_size", 64}});
      train(*learner, 1500);
      return learner;
    };
    const auto pooled = learned(64);
    QCOMPARE(pooled->state().matrix("particles").rows(), 1);
    COMPARE_NEAR(held_out_score(*pooled->model()), held_out_score(*learned(2000)->model()), 0.15);

    // The state says which patches come next, and how large the pool is.
    const auto resumed =
        started({{"model.prior", "lognormal"}, {"model.spread", 0.7}, {"train.batch_size", 64}});
    resumed->restore(pooled->state());
    train(*pooled, 30, 1500);
    train(*resumed, 30, 1500);
    QVERIFY(resumed->state() == pooled->state());
  }
};

PATCHSCOPE_TEST(BilinearLearningTest)

}  // namespace patchscope::bilinear

#include "bilinear_learning_test.moc"
