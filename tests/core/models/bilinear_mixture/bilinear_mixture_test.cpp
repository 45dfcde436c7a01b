#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/models/bilinear_mixture/mixture.h"
#include "core/models/family.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"
#include "tests/support/suite.h"

namespace patchscope {

class BilinearMixtureTest : public QObject {
  Q_OBJECT

  using Mixture = bilinear_mixture::Mixture;

  static Matrix two_by_two(float a, float b, float c, float d) {
    return {2, 2, std::vector<float>{a, b, c, d}};
  }

  /// Two crosses at 45° to each other, with one heavy-tailed arm.
  static std::shared_ptr<const Mixture> crosses(Matrix coordinates = Matrix::identity(2, 2)) {
    const float half = std::sqrt(0.5F);
    return std::make_shared<Mixture>(
        std::make_shared<bilinear_mixture::PixelCoordinates>(std::move(coordinates)),
        std::vector<bilinear_mixture::Component>{
            {two_by_two(1, 0, 0, 1), two_by_two(2, 0.15F, 0.15F, 1), {0.4F, 0.2F}, {6, 30}},
            {two_by_two(half, half, -half, half),
             two_by_two(1.5F, 0.2F, 0.15F, 1.5F),
             {0.1F, 0.3F},
             {20, 20}}});
  }

  static double mean_log_likelihood(const Model& model, const Matrix& data) {
    const std::vector<double> each = model.as<Scorer>().log_likelihood(data, {}).per_item;
    return std::accumulate(each.begin(), each.end(), 0.0) / data.rows();
  }

  static ModelPtr fitted(Matrix data, const Settings& changes) {
    constexpr int kSteps = 300;
    const Family& kind = family(bilinear_mixture::kKind);
    Settings settings = default_settings(kind.settings).set("train.batch_size", 1024);
    for (const auto& [key, value] : changes.values) settings.set(key, value);
    const auto learner = kind.start({settings, std::make_shared<Matrix>(std::move(data))});
    for (int i = 0; i < kSteps; ++i) learner->step({i, 1 - 1.0F * i / kSteps}, {});
    return learner->model();
  }

 private slots:
  void the_density_has_unit_mass_and_the_samples_follow_it() {
    constexpr int kSide = 500;
    constexpr double kCell = 0.06;
    const auto model = crosses(two_by_two(1.5F, 0.4F, -0.2F, 0.9F));
    Matrix grid(kSide * kSide, 2);
    for (int n = 0; n < grid.rows(); ++n) {
      const int column = n / kSide;
      grid(n, 0) = (column - kSide / 2.0) * kCell;
      grid(n, 1) = (n % kSide - kSide / 2.0) * kCell;
    }
    const auto statistic = [](std::span<const float> x) { return std::cos(x[0] + 2 * x[1]); };
    const std::vector<double> logs = model->log_likelihood(grid, {}, {}).per_item;
    double mass = 0;
    double expected = 0;
    for (int n = 0; n < grid.rows(); ++n) {
      mass += std::exp(logs[n]) * kCell * kCell;
      expected += std::exp(logs[n]) * kCell * kCell * statistic(grid.row(n));
    }
    COMPARE_NEAR(mass, 1, 0.002);

    const Matrix samples = model->sample(40000, 0, {});
    double mean = 0;
    for (int n = 0; n < samples.rows(); ++n) mean += statistic(samples.row(n)) / samples.rows();
    COMPARE_NEAR(mean, expected, 0.012);
  }

  void learning_reaches_the_true_model() {
    const auto truth = crosses();
    const ModelPtr learned =
        fitted(truth->sample(20000, 0, {}), {{{"model.size", 4}, {"model.d_size", 4}}});
    const Matrix held_out = truth->sample(20000, 1, {});
    COMPARE_NEAR(mean_log_likelihood(*learned, held_out), mean_log_likelihood(*truth, held_out),
                 0.02);
  }

  void added_noise_widens_the_model_by_its_variance() {
    const ModelPtr learned =
        fitted(Random(0, "narrow").normal_matrix(20000, 4, 0.1F),
               {{{"model.size", 1}, {"model.d_size", 1}, {"train.added_noise", 25.5}}});
    const Matrix samples = learned->sample(20000, 0, {});
    COMPARE_NEAR(dot(samples.values(), samples.values()) / samples.size(), 0.02, 0.001);
  }

  void a_code_gives_its_patch_back() {
    const auto model = crosses(two_by_two(1.5F, 0.4F, -0.2F, 0.9F));
    const Matrix patches = model->sample(100, 0, {});
    Matrix error = model->decode(model->encode(patches, Encoding::mean, {}), patches);
    add_scaled(error.values(), patches.values(), -1);
    COMPARE_NEAR(norm(error.values()), 0, 1e-4);
  }

  void parameters_that_make_no_density_are_refused() {
    for (const char* name : {"Phi", "Psi", "nu", "weights", "R"}) {
      Record record = crosses()->record();
      record.matrices[name](0, 0) = 0;
      QVERIFY_THROWS_EXCEPTION(InputError, Mixture::load(record));
    }
  }
};

PATCHSCOPE_TEST(BilinearMixtureTest)

}  // namespace patchscope

#include "bilinear_mixture_test.moc"
