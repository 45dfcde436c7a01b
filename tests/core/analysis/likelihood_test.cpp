#include "core/analysis/likelihood.h"
#include "core/numeric/mean_and_error.h"

#include <cmath>

#include "core/base/error.h"
#include "core/models/capabilities.h"
#include "core/sampling/energy.h"
#include "tests/support/suite.h"

namespace patchscope {

/// Overstates a true log-likelihood of −10 by lag / effort.
struct LaggingModel : Scorer {
  double lag = 0;
  double noise = 0.01;
  Bias bias = Bias::overstates;
  double second_opinion = -10;

  Estimate log_likelihood(const Matrix& data, const Annealing& annealing,
                          const Progress& /*progress*/) const override {
    return {std::vector<double>(data.rows(), -10 + lag / annealing.effort), bias, noise};
  }
  std::optional<Estimate> cross_check(const Matrix& data, const Annealing& /*annealing*/,
                                      const Progress& /*progress*/) const override {
    return Estimate{std::vector<double>(data.rows(), second_opinion), Bias::understates, noise};
  }

  std::string kind() const override { return "lagging"; }
  int dimension() const override { return 2; }
  Record record() const override { return {}; }
  Summary summary() const override { return {}; }
  std::vector<FilterBank> banks() const override { return {}; }
  Matrix sample(int /*count*/, std::uint64_t /*seed*/,
                const Progress& /*progress*/) const override {
    return {};
  }
  std::unique_ptr<Energy> joint_energy() const override { return nullptr; }
};

class LikelihoodTest : public QObject {
  Q_OBJECT

  const Matrix data_{3, 2};

 private slots:
  void the_annealing_lengthens_until_it_settles() {
    LaggingModel model;
    model.lag = 2;
    const Evaluation result = evaluate(model, data_);
    QVERIFY(result.settled && result.cross_check.value().agrees);
    QCOMPARE(result.effort, 8.0);
    QCOMPARE(result.last_change.value(), -0.25);
    QVERIFY(result.verdict.starts_with("Settled"));
  }

  void drift_noise_and_a_second_opinion_each_prevent_settling() {
    LaggingModel models[3];
    models[0].lag = 40;
    models[1].noise = 1;
    models[2].second_opinion = -15;
    for (const LaggingModel& model : models) {
      const Evaluation result = evaluate(model, data_);
      QVERIFY(!result.settled);
      QCOMPARE(result.effort, EvaluationOptions().max_effort);
      QVERIFY(result.verdict.starts_with("Not settled"));
      QVERIFY(result.verdict.find("overstates") != std::string::npos);
    }
  }

  void scatter_between_each_patchs_chains_prevents_settling() {
    LaggingModel model;
    model.bias = Bias::understates;
    model.noise = 0.1;
    QVERIFY(evaluate(model, Matrix(10, 2)).settled);
    // The same error of the mean, from patches that are each far less certain.
    QVERIFY(!evaluate(model, Matrix(1000, 2)).settled);
  }

  void one_length_is_never_called_settled() {
    const Evaluation result = evaluate(LaggingModel(), data_, {.effort = 1, .cross_check = false});
    QVERIFY(!result.settled && !result.last_change && !result.cross_check);
  }

  void an_estimate_that_overflows_says_so() {
    LaggingModel model;
    model.lag = qQNaN();
    const Evaluation result = evaluate(model, data_);
    QVERIFY(!result.settled && result.verdict.find("not a finite") != std::string::npos);
  }

  void unfit_data_is_refused() {
    for (const Matrix& data : {Matrix(0, 2), Matrix(1, 3), Matrix(1, 2, qInf())}) {
      QVERIFY_THROWS_EXCEPTION(InputError, evaluate(LaggingModel(), data));
    }
  }

  void errors_and_units() {
    const MeanAndError result = mean_and_error(std::vector<double>{1, 2, 6});
    QCOMPARE(result.mean, 3.0);
    QCOMPARE(result.standard_error, std::sqrt(7.0 / 3));
    QCOMPARE(in_unit(-100 * std::log(2), LikelihoodUnit::bits_per_dimension, 50), -2.0);
  }
};

PATCHSCOPE_TEST(LikelihoodTest)

}  // namespace patchscope

#include "likelihood_test.moc"
