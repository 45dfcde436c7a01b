#include "core/analysis/groups/coherence.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/learners/options.h"
#include "core/models/capabilities.h"
#include "core/models/family.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/training/chance_coupling.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

/// Learning finds a coupling in Θ where the data have one, and only there.
class CouplingTest : public QObject {
  Q_OBJECT

  static constexpr int kFeatures = 16;
  static constexpr int kGroupSize = 4;
  static constexpr int kPatches = 20000;
  static constexpr int kSteps = 2000;
  static constexpr int kTheta = 1;

  /// White patches from groups of four features, whose amplitudes vary together and whose
  /// coefficients correlate with alternating signs.
  static Parameters planted() {
    Matrix theta = Matrix::identity(kFeatures, kFeatures);
    Matrix omega = theta;
    scale(omega.values(), 0.5F);
    for (int m = 0; m < kFeatures; ++m) {
      const int first = m / kGroupSize * kGroupSize;
      for (int n = first; n < first + kGroupSize; ++n) {
        theta(m, n) += (m + n) % 2 == 0 ? 0.3F : -0.3F;
        omega(m, n) += 0.3F;
      }
    }
    return {invert(theta).value().matrix, theta, Matrix::identity(kFeatures, kFeatures), 0.1F,
            prior_type("correlated-lognormal").load({.matrices = {{"Omega", omega}}}, kFeatures)};
  }

  static Settings settings() {
    Settings settings = default_settings(bilinear_settings());
    return settings.set("model.kind", "bilinear").set("train.seed", 0).set("train.batch_size", 512);
  }

  /// Starts from the uncoupled model with the same covariance, at the far end of the ridge.
  static ModelPtr learned(const ModelPtr& source, std::uint64_t seed) {
    Parameters start = planted();
    start.phi = start.theta = start.psi;
    const auto data = std::make_shared<Matrix>(source->sample(kPatches, seed));
    const auto learner =
        family("bilinear").start({settings(), data, seed, make_bilinear_model(start)});
    test::train(*learner, kSteps);
    return learner->model();
  }

  const ModelPtr source_ = make_bilinear_model(planted());
  ModelPtr first_;

 private slots:
  void initTestCase() {
    set_thread_count(1);
    first_ = learned(source_, 1);
  }

  void runs_on_different_patches_find_the_planted_signs() {
    const Matrix truth = source_->groupings()[kTheta].weights;
    for (const ModelPtr& model : {first_, learned(source_, 2)}) {
      const Grouping found = model->groupings()[kTheta];
      QVERIFY2(partner_weight(found) > 0.25, qPrintable(QString::number(partner_weight(found))));
      for (std::size_t i = 0; i < truth.size(); ++i) {
        const float weight = found.weights.values()[i];
        QVERIFY(std::abs(weight) < 0.2F || weight * truth.values()[i] > 0);
      }
    }
  }

  void patches_with_no_coupling_give_none() {
    const ModelPtr model = learned(first_->as<Groups>().uncoupled(kTheta), 3);
    COMPARE_NEAR(partner_weight(model->groupings()[kTheta]), 0, 0.15);
  }

  void the_chance_level_tells_the_two_apart() {
    const Run run{.latest = std::make_shared<Snapshot>(
                      Snapshot{.iteration = kSteps, .settings = settings(), .model = first_}),
                  .patches = std::make_shared<RunPatches>(RunPatches{.training_count = kPatches})};
    QVERIFY(!has_chance_coupling(run, 0));
    QVERIFY(has_chance_coupling(run, kTheta));
    const ChanceCoupling chance = chance_coupling(run, kTheta);
    QCOMPARE(chance.steps, kSteps);
    QVERIFY(chance.weight > 0.01);
    QVERIFY(chance.is_exceeded_by(partner_weight(first_->groupings()[kTheta])));
    const ModelPtr unfounded = learned(first_->as<Groups>().uncoupled(kTheta), 4);
    QVERIFY(!chance.is_exceeded_by(partner_weight(unfounded->groupings()[kTheta])));
  }
};

PATCHSCOPE_TEST(CouplingTest)

}  // namespace patchscope::bilinear

#include "coupling_test.moc"
