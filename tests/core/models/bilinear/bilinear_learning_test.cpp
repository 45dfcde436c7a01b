#include "core/base/error.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/inference/adapted_posterior.h"
#include "core/models/bilinear/inference/sparse_coding.h"
#include "core/models/bilinear/learners/batch_update.h"
#include "core/models/bilinear/learners/learners.h"
#include "core/models/bilinear/learners/maximisation.h"
#include "core/models/bilinear/recovery.h"
#include "core/models/capabilities.h"
#include "core/models/family.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

using test::train;

class BilinearLearningTest : public QObject {
  Q_OBJECT

  using Changes = std::vector<std::pair<std::string, Value>>;

  ModelPtr source_;
  std::shared_ptr<const Matrix> data_;

  void draw_data(const std::string& prior, float shape) {
    source_ = make_bilinear_model(test::made_parameters({4, 4, 4, 4}, prior, shape));
    data_ = std::make_shared<Matrix>(source_->sample(2000, 1));
  }

  static Settings settings_with(const Changes& changes) {
    Settings settings = default_settings(bilinear_settings());
    settings.set("train.batch_size", 256).set("model.sigma", 0.3).set("train.learn_sigma", false);
    for (const auto& [key, value] : changes) settings.set(key, value);
    return settings;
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

  void sparse_coding_keeps_the_covariance_when_one_direction_draws_every_column() {
    Random random(0, "test");
    const Matrix phi = random.normal_matrix(20, 20);
    std::vector<Tile> batch;
    for (int i = 0; i < 4; ++i) {
      Tile sources = random.normal_matrix(20, kLanes, 0.02F);
      const Matrix shared = random.normal_matrix(1, kLanes);
      for (int m = 0; m < 20; ++m) add_scaled(sources.row(m), shared.row(0));
      batch.push_back(product(phi, sources));
    }
    Matrix moved = phi;
    for (int i = 0; i < 30; ++i) moved = sparser_basis(moved, batch, 2, {});
    const auto log_volume = [](const Matrix& basis) {
      return invert(basis).value().log_determinant;
    };
    COMPARE_NEAR(log_volume(moved), log_volume(phi), 0.02);
  }

  void an_overcomplete_basis_finds_sparse_sources_without_whitening() {
    constexpr int kInputs = 16;
    constexpr int kSources = 24;
    Random random(0, "test");
    Matrix mixing = random.normal_matrix(kInputs, kSources);
    for (int l = 0; l < kInputs; ++l) scale(mixing.row(l), std::pow(0.85F, l));
    Matrix sources = random.normal_matrix(8000, kSources);
    for (float& value : sources.values()) value *= random.uniform() < 0.12F ? 1.F : 0.02F;
    data_ = std::make_shared<Matrix>(product(sources, transpose(mixing)));

    const std::unique_ptr<Learner> learner = started({{"model.size", kSources}});
    for (int i = 0; i < 120; ++i) learner->step({.iteration = i}, {});
    const Matrix whiten = inverse_cholesky(product(mixing, transpose(mixing))).value().matrix;
    const Matrix truth = product(whiten, mixing).transposed();
    const Matrix found = product(whiten, learner->model()->record().matrix("Phi")).transposed();
    int matched = 0;
    for (int s = 0; s < kSources; ++s) {
      double best = 0;
      for (int m = 0; m < kSources; ++m) {
        best = std::max(best, std::abs(dot(truth.row(s), found.row(m))) / norm(found.row(m)));
      }
      matched += best > 0.95 * norm(truth.row(s)) ? 1 : 0;
    }
    QVERIFY2(matched >= 20, qPrintable(QString::number(matched)));
  }

  void an_undercomplete_model_starts_orthogonal_with_the_covariance_in_theta() {
    constexpr int kSources = 6;
    Random random(0, "test");
    Matrix mixing = random.normal_matrix(10, kSources);
    for (int l = 0; l < 10; ++l) scale(mixing.row(l), std::pow(0.7F, l));
    data_ =
        std::make_shared<Matrix>(product(random.normal_matrix(2000, kSources), transpose(mixing)));
    const std::unique_ptr<Learner> learner =
        started({{"model.size", kSources}, {"model.prior", "exponential"}, {"train.hold", 0.0}});
    learner->step({.iteration = 0}, {});
    const auto largest_correlation = [&](const char* name, bool of_columns) {
      const Matrix vectors = learner->model()->record().matrix(name);
      Matrix pairs = correlations(of_columns ? vectors.transposed() : vectors);
      for (int m = 0; m < kSources; ++m) pairs(m, m) = 0;
      return std::max(std::ranges::max(pairs.values()), -std::ranges::min(pairs.values()));
    };
    QVERIFY(largest_correlation("Phi", true) > 0.5);
    QVERIFY(largest_correlation("Theta", false) < 1e-4);
    // The first step after sparse coding. A cancelled attempt must not couple Θ a first time.
    const Record before = learner->state();
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, learner->step({.iteration = 1000}, stop.get_token()));
    QVERIFY(learner->state() == before);
    learner->step({.iteration = 1000}, {});
    QVERIFY(largest_correlation("Phi", true) < 0.1);
    QVERIFY(largest_correlation("Theta", false) > 0.5);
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
