#include "core/models/undirected/learned_contrast.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/hmc.h"
#include "tests/core/models/undirected/undirected_oracles.h"
#include "tests/support/suite.h"

namespace patchscope {

class LearnedContrastTest : public QObject {
  Q_OBJECT

  static constexpr int kGridSide = 48;
  static constexpr double kGridStep = 0.2;

  /// Three inputs, with a colour axis that is none of the three.
  static McrbmModel tiny() {
    const Matrix components(
        2, 5, std::array{0.4F, -0.2F, 1.F, 0.3F, 0.4F, 0.6F, 0.5F, -0.5F, 0.2F, 0.6F});
    const Matrix axis(1, 3, std::array{0.6F, 0.F, 0.8F});
    return {kMcrbm, test::random_mcrbm(3, 5, 4, 3), 0,
            LearnedContrast(DiagonalMixture(components), axis)};
  }

  static Matrix grid() {
    Matrix points(kGridSide * kGridSide * kGridSide, 3);
    for (int n = 0; n < points.rows(); ++n) {
      for (int i = 0, rest = n; i < 3; ++i, rest /= kGridSide) {
        points(n, i) = kGridStep * (rest % kGridSide - (kGridSide - 1) / 2.0);
      }
    }
    return points;
  }

  /// Patterns whose contrast spans two decades. The first two inputs do not shrink with it.
  static std::shared_ptr<const Matrix> coloured(int colours) {
    Random random(1, "coloured");
    Matrix data = random.normal_matrix(3000, 16);
    for (int n = 0; n < data.rows(); ++n) {
      scale(data.row(n).subspan(colours), std::pow(100, random.uniform() - 0.85F));
    }
    return std::make_shared<Matrix>(std::move(data));
  }

  static ModelPtr trained(const std::shared_ptr<const Matrix>& data) {
    const Settings settings = test::settings_of(
        "mcrbm", {{{"model.size", 16}, {"model.mean_units", 4}, {"train.batch_size", 64}}});
    const auto learner = family("mcrbm").start({settings, data});
    test::run_steps(*learner, 0, 100, 100);
    return learner->model();
  }

 private slots:
  void the_density_sums_to_one_and_has_the_moments_of_the_samples() {
    const McrbmModel model = tiny();
    const Matrix points = grid();
    std::vector<float> masses;
    for (const double nats : model.log_likelihood(points, {2}, {}).per_item) {
      masses.push_back(std::exp(nats) * std::pow(kGridStep, 3));
    }
    COMPARE_NEAR(dot(masses, std::vector(masses.size(), 1.F)), 1, 0.03);

    Matrix weighted = points;
    scale_rows(weighted, masses);
    const Matrix moments = product(transpose(weighted), points);
    const Matrix samples = model.sample(4000, 1, {});
    const Matrix sums = product(transpose(samples), samples);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      COMPARE_NEAR(sums.data()[i] / 4000, moments.data()[i], 0.08);
    }
  }

  void the_joint_energy_is_the_negative_log_density() {
    const McrbmModel model = tiny();
    COMPARE_NEAR(test::worst_slope_error(*model.joint_energy(), {2e-2F, 4e-3F, 5e-4F}), 0, 0.01);
    Chains points(3);
    for (int lane = 0; lane < kLanes; ++lane) {
      points.position.set_block(
          0, lane, Matrix(3, 1, std::array{std::cos(lane * 1.F), 1.5F, std::sin(lane * 2.F)}));
    }
    points.refresh(*model.joint_energy());
    const std::vector<double> nats =
        model.log_likelihood(points.position.transposed(), {2}, {}).per_item;
    for (int lane = 1; lane < kLanes; ++lane) {
      COMPARE_NEAR(points.energy[0] - points.energy[lane], nats[lane] - nats[0], 0.25);
    }
  }

  void the_axes_are_those_that_do_not_shrink_with_contrast() {
    QCOMPARE(LearnedContrast::fit(*coloured(0)).axes().rows(), 0);
    const Matrix axes = LearnedContrast::fit(*coloured(2)).axes();
    QCOMPARE(axes.rows(), 2);
    COMPARE_NEAR(norm(axes.block(0, 0, 2, 2).values()), std::sqrt(2), 1e-3);
  }

  void samples_match_the_data_in_contrast() {
    const auto data = coloured(2);
    const Matrix samples = trained(data)->sample(1500, 0);
    for (const int first : {0, 2}) {
      const auto percentile = [first](const Matrix& patches, int percent) {
        std::vector<float> norms = row_norms(patches.block(0, first, patches.rows(), 16 - first));
        std::ranges::sort(norms);
        return norms[norms.size() * percent / 100];
      };
      for (const int percent : {10, 50, 90}) {
        COMPARE_NEAR(percentile(samples, percent) / percentile(*data, percent), 1, 0.2);
      }
    }
  }

  // With slow biases from the start, the chains sink about 70 nats below the data.
  void the_first_steps_dig_no_deep_mode() {
    const auto data = std::make_shared<Matrix>(Random(0, "white").normal_matrix(3000, 100));
    const auto learner =
        family("mcrbm").start({test::settings_of("mcrbm", {{{"train.batch_size", 128}}}), data});
    for (int step = 0; step < 100; ++step) {
      test::run_steps(*learner, step, step + 1, 300);
      const std::vector<Measure> energies = learner->measures();
      COMPARE_NEAR(energies[1].value, energies[0].value, 40);
    }
  }

  void features_and_reconstructions_keep_the_colour() {
    const auto data = coloured(2);
    const ModelPtr model = trained(data);
    const Matrix patch = data->row_range(0, 1);
    const Matrix code = model->as<Encoder>().encode(patch);
    const Matrix decoded = model->as<Encoder>().decode(code, data->row_range(1, 1));
    const Matrix draws = model->as<Reconstructor>().reconstructions(patch, 0).back().patches;
    for (int i = 0; i < 2; ++i) {
      COMPARE_NEAR(decoded(0, i), patch(0, i), 0.05);
      COMPARE_NEAR(draws(3, i), patch(0, i), 0.1);
    }
  }

  void a_damaged_record_is_refused() {
    const Record whole = tiny().record();
    QVERIFY(family("mcrbm").load(whole)->record() == whole);
    for (const char* name : {"contrast", "colour_axes"}) {
      Record record = whole;
      record.matrices[name](0, 0) = -1;
      QVERIFY_THROWS_EXCEPTION(InputError, family("mcrbm").load(record));
    }
  }
};

PATCHSCOPE_TEST(LearnedContrastTest)

}  // namespace patchscope

#include "learned_contrast_test.moc"
