#include "core/analysis/patch/activity_map.h"
#include "core/analysis/patch/latents.h"
#include "core/analysis/patch/stability.h"
#include "core/base/error.h"
#include "core/models/capabilities.h"
#include "core/models/family.h"
#include "core/numeric/product.h"
#include "core/numeric/random.h"
#include "tests/support/suite.h"

namespace patchscope {

class PatchExperimentsTest : public QObject {
  Q_OBJECT

  static constexpr int kSide = 4;
  static constexpr int kPixels = kSide * kSide;

  const Preprocess as_pixels_ = Preprocess::identity(kPixels);

  /// x = c ⊙ d, pixel by pixel.
  static ModelPtr pixel_model() {
    const Matrix identity = Matrix::identity(kPixels, kPixels);
    Record record{.matrices = {{"Phi", identity}, {"Theta", identity}, {"Psi", identity}}};
    record.attributes.set("sigma", 0.01).set("prior", std::string("lognormal"));
    return family("bilinear").load(record);
  }

  static std::shared_ptr<Image> noise_image(int height, int width) {
    auto image = std::make_shared<Image>(height, width, 1);
    Random(1, "image").fill_uniform(image->pixels);
    return image;
  }

 private slots:
  void a_swap_takes_one_block_and_holds_the_other() {
    const ModelPtr model = pixel_model();
    Random random(1, "patches");
    const EncodedPatch first =
        encode_patch(*model, random.normal_matrix(1, kPixels), Encoding::mode);
    const EncodedPatch second =
        encode_patch(*model, random.normal_matrix(1, kPixels), Encoding::mode);
    COMPARE_NEAR(share_explained(first.patch, model->as<Encoder>().decode(first.code, first.patch)),
                 1, 0.01);
    const Matrix swapped =
        decode_with_block(*model, first, model->as<Encoder>().latents().at(0), second.code);
    for (int pixel = 0; pixel < kPixels; ++pixel) {
      COMPARE_NEAR(swapped(0, pixel), second.code(0, pixel) * first.code(0, kPixels + pixel), 1e-4);
    }
  }

  void the_parts_of_pooled_filters_add_up_to_the_patch() {
    Random random(3, "pools");
    Matrix pools(40, 5);
    random.fill_uniform(pools.values());
    Record record{.matrices = {{"C", random.normal_matrix(kPixels, 40, 7)}, {"P", pools}},
                  .vectors = {{"bc", std::vector<float>(5)}, {"bv", std::vector<float>(kPixels)}}};
    record.attributes.set("sigma", 1.0);
    const ModelPtr model = family("crbm").load(record);
    const Matrix patch = random.normal_matrix(1, kPixels);
    const Matrix parts =
        model->as<Groups>().contributions(0, model->as<Encoder>().encode(patch), patch);
    COMPARE_NEAR(share_explained(patch, product(Matrix(1, 5, 1), parts)), 1, 1e-4);
  }

  void a_place_moves_as_it_says() {
    const std::shared_ptr<const Image> image = noise_image(30, 40);
    const std::vector<Movement> movements = {{}, {.right = 2}, {.down = 1}, {.degrees = 90}};
    const Matrix moved = PatchPlace(image, 10, 20).moved(movements, as_pixels_);
    for (int pixel = 0; pixel < kPixels; ++pixel) {
      const int y = pixel / kSide;
      const int x = pixel % kSide;
      COMPARE_NEAR(moved(0, pixel), image->at(10 + y, 20 + x), 1e-5);
      COMPARE_NEAR(moved(1, pixel), image->at(10 + y, 20 + x - 2), 1e-5);
      COMPARE_NEAR(moved(2, pixel), image->at(10 + y - 1, 20 + x), 1e-5);
      COMPARE_NEAR(moved(3, pixel), image->at(10 + x, 20 + kSide - 1 - y), 1e-5);
    }
  }

  void a_lone_patch_is_mirrored() {
    const Matrix patch = Random(2, "patch").normal_matrix(1, kPixels);
    const std::vector<Movement> movements = {{.right = 1}};
    const Matrix moved = PatchPlace(patch, as_pixels_).moved(movements, as_pixels_);
    COMPARE_NEAR(moved(0, 0), patch(0, 0), 1e-5);
    COMPARE_NEAR(moved(0, 1), patch(0, 0), 1e-5);
    COMPARE_NEAR(moved(0, 2), patch(0, 1), 1e-5);
  }

  void d_outlasts_c_when_only_signs_change() {
    // A shift by one pixel reverses these stripes, and keeps each row's contrast.
    auto image = std::make_shared<Image>(20, 20, 1);
    for (int y = 0; y < 20; ++y) {
      for (int x = 0; x < 20; ++x) image->at(y, x) = (x % 2 == 0 ? 1 : -1) * (1.0F + y % kSide);
    }
    const Stability found = measure_stability(*pixel_model(), as_pixels_, PatchPlace(image, 8, 8),
                                              Motion::right, {}, Encoding::mode);
    QCOMPARE(found.amounts.back(), 1.0);
    const std::map<std::string, double> expected = {{"c", -1}, {"d", 1}, {"a", -1}, {"|a|", 1}};
    QCOMPARE(found.curves.size(), expected.size());
    for (const Stability::Curve& curve : found.curves) {
      COMPARE_NEAR(curve.correlation[found.amounts.size() / 2], 1, 1e-4);
      COMPARE_NEAR(curve.correlation.back(), expected.at(curve.symbol), 0.02);
    }
  }

  void what_all_patches_share_is_not_called_stable() {
    // The top row is bright in every patch of this column, and the rest is noise.
    const std::shared_ptr<Image> image = noise_image(20, 200);
    for (int x = 0; x < 200; ++x) image->at(8, x) += 20;
    Matrix others(40, kPixels);
    for (int i = 0; i < 40; ++i) image->copy_patch(8, 20 + 4 * i, as_pixels_.shape, others.row(i));
    const auto shifted_a = [&](const Matrix& unrelated) {
      return measure_stability(*pixel_model(), as_pixels_, PatchPlace(image, 8, 8), Motion::right,
                               unrelated, Encoding::mode)
          .curves.at(2)
          .correlation.back();
    };
    QVERIFY(shifted_a({}) > 0.99);
    QVERIFY(shifted_a(others) < 0.5);
  }

  void activity_peaks_where_the_feature_is() {
    Image image(12, 17, 1);
    image.at(7, 9) = 1;
    const ActivityMaps maps = activity_maps(*pixel_model(), 0, as_pixels_, image);
    QCOMPARE(maps.stride, 1);
    const Matrix map = maps.map(kSide + 2);  // The group of the pixel in row 1 and column 2.
    QCOMPARE(map.rows(), 9);
    QCOMPARE(map.cols(), 14);
    QVERIFY(map(6, 7) > 0.5);
    QCOMPARE(std::ranges::count_if(map.values(), [](float value) { return value > 0.01; }), 1);
    QVERIFY_THROWS_EXCEPTION(InputError,
                             activity_maps(*pixel_model(), 0, as_pixels_, Image(3, 50, 1)));
  }

  void a_large_photograph_gets_a_coarser_grid() {
    const ActivityMaps maps = activity_maps(*pixel_model(), 0, as_pixels_, *noise_image(300, 400));
    QCOMPARE(maps.stride, 3);
    QCOMPARE(maps.values.cols(), 99 * 133);
  }
};

PATCHSCOPE_TEST(PatchExperimentsTest)

}  // namespace patchscope

#include "patch_experiments_test.moc"
