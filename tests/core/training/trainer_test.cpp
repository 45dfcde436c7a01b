#include "core/training/trainer.h"

#include "core/run/history.h"
#include "tests/core/models/mixture/fit_baseline.h"
#include "tests/core/training/small_run.h"
#include "tests/support/suite.h"

namespace patchscope {
namespace {

/// Sums its rates. After 45 steps it diverges if the rate times σ exceeds 0.06.
class FragileLearner : public Learner {
 public:
  FragileLearner(const Settings& settings, ModelPtr model)
      : sigma_(settings.number("model.sigma")), model_(std::move(model)) {}

  static std::unique_ptr<Learner> start(const Settings& settings, const Trainable& on,
                                        ModelPtr model) {
    return std::make_unique<FragileLearner>(
        settings, model ? std::move(model) : test::fit_baseline("gaussian", on.data));
  }

  int step(const Step& step, const std::stop_token& /*stop*/) override {
    total_ += step.cooling;
    if (step.iteration >= 45 && step.cooling * sigma_ > 0.06) throw Diverged("It blew up.");
    return 1;
  }
  void configure(const Settings& settings) override { sigma_ = settings.number("model.sigma"); }
  ModelPtr model() const override { return model_; }
  std::vector<Measure> measures() const override { return {{"total", "Total", total_}}; }
  std::int64_t settling_steps() const override { return 80; }
  Record state() const override { return {Settings().set("total", total_)}; }
  void restore(const Record& state) override { total_ = state.attributes.number("total"); }

 private:
  double sigma_;
  double total_ = 0;
  ModelPtr model_;
};

}  // namespace

class TrainerTest : public QObject {
  Q_OBJECT

  static Trainer fragile(const std::string& sigma, std::int64_t iterations) {
    Trainer trainer(test::small_run({"model.sigma=" + sigma}), FragileLearner::start);
    trainer.aim({.iterations = iterations});
    return trainer;
  }

  static std::optional<Divergence> until_divergence(Trainer& trainer) {
    while (!trainer.done()) {
      if (auto divergence = trainer.step({})) return divergence;
    }
    return std::nullopt;
  }

 private slots:
  void a_finite_model_that_is_far_worse_has_diverged() {
    Trainer trainer(test::small_run({"model.kind=mcrbm", "model.size=16", "model.mean_units=8",
                                     "train.batch_size=64", "model.contrast=gaussian"}));
    trainer.aim({.iterations = 100});
    QVERIFY(!until_divergence(trainer));
    trainer.aim({.iterations = 300});
    for (const char* key : {"train.w_rate", "train.sigma_rate"}) trainer.change(key, 100.0);
    trainer.change("train.rate", 10.0);
    const Divergence divergence = until_divergence(trainer).value_or(Divergence{});
    QVERIFY2(QString::fromStdString(divergence.message).contains("log-likelihood"),
             divergence.message.c_str());
    QCOMPARE(trainer.run().settings().number("train.rate"), 1.0);
  }

  void a_divergence_goes_back_and_halves_the_rates() {
    Trainer trainer = fragile("0.1", 1000);
    const Divergence divergence = until_divergence(trainer).value_or(Divergence{});
    QVERIFY(QString::fromStdString(divergence.message).contains("iteration 45. It blew up."));
    QVERIFY(!divergence.hopeless);
    QCOMPARE(trainer.run().latest->iteration, 30);
    QCOMPARE(trainer.run().curves.front().iterations.back(), 30.0);
    QVERIFY(trainer.run().history.back()->iteration <= 30);

    QVERIFY(!until_divergence(trainer));
    const Run& run = trainer.run();
    QCOMPARE(run.latest->iteration, 1000);
    double replayed = 0;
    for (int at = 0; at < 1000; ++at) replayed += plan_at(run.plans, at).step(at).cooling;
    QCOMPARE(trainer.checkpoint()->attributes.number("total"), replayed);
  }

  void a_change_that_made_it_diverge_is_undone() {
    Trainer trainer = fragile("0.01", 1000);
    for (int i = 0; i < 60; ++i) trainer.step({});
    trainer.change("model.sigma", 9.0);
    const Divergence divergence = until_divergence(trainer).value_or(Divergence{});
    QVERIFY(QString::fromStdString(divergence.message).contains("model.sigma is back at 0.01"));
    QVERIFY(trainer.run().changes.empty());
    QCOMPARE(trainer.run().settings().number("model.sigma"), 0.01);
    QCOMPARE(trainer.run().plans.back().rate_scale, 1.0);
  }

  void it_gives_up_when_lower_rates_do_not_help() {
    Trainer trainer = fragile("10", 1000);
    int divergences = 1;
    while (!until_divergence(trainer).value_or(Divergence{.hopeless = true}).hopeless)
      ++divergences;
    QCOMPARE(divergences, 6);
    QVERIFY(!trainer.done());
  }

  void history_and_curves_stay_within_their_limits() {
    Trainer trainer = fragile("0.01", 200'000);
    for (int i = 0; !trainer.done(); ++i) {
      trainer.step({});
      if (i % 20'000 == 0) trainer.change("model.sigma", i % 40'000 == 0 ? 0.02 : 0.01);
    }
    const Run& run = trainer.run();
    QCOMPARE(run.history.size(), kMostSnapshots);
    QCOMPARE(run.history.front()->iteration, 0);
    for (std::size_t i = 1; i < run.history.size(); ++i) {
      QVERIFY(run.history[i]->iteration - run.history[i - 1]->iteration < 10'000);
    }
    QVERIFY(run.curves.front().values.size() <= kMostCurvePoints);
  }
};

PATCHSCOPE_TEST(TrainerTest)

}  // namespace patchscope

#include "trainer_test.moc"
