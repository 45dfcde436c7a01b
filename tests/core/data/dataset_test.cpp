#include "core/data/dataset.h"

#include <fmt/format.h>

#include <set>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/image_writer.h"
#include "core/data/npy_writer.h"
#include "core/data/pixel_rows.h"
#include "core/data/sources.h"
#include "core/numeric/product.h"
#include "core/numeric/random.h"
#include "tests/core/data/made_data.h"
#include "tests/support/suite.h"

namespace patchscope {

using test::dead_leaves;
using test::Folder;
using test::refusal;

class DatasetTest : public QObject {
  Q_OBJECT

  static Settings small() {
    return Settings()
        .set("data.patch_size", 6)
        .set("data.components", 20)
        .set("data.patches", 2000);
  }
  /// Patches come out as they were cut.
  static Settings untouched() {
    return small()
        .set("data.dequantise", false)
        .set("data.whitening", "none")
        .set("data.centre", false)
        .set("data.remove_patch_mean", false)
        .set("data.full_scale", 1.0);
  }

  Folder clean_;

 private slots:
  void initTestCase() {
    for (int i = 0; i < 4; ++i) {
      write_image(clean_ / fmt::format("{}.png", i), dead_leaves(50 + 10 * i, 70, i));
    }
  }

  void whitened_patches_have_unit_covariance() {
    const Dataset data = load_dataset({clean_.path()}, {}, small().set("data.log", true));
    data.preprocess.validate();
    QCOMPARE(data.train->rows(), 2000);
    QCOMPARE(data.held_out->cols(), 20);
    const Matrix scatter = product(transpose(*data.train), *data.train);
    for (int i = 0; i < 20; ++i) {
      for (int j = 0; j < 20; ++j) COMPARE_NEAR(scatter(i, j) / 2000, i == j ? 1 : 0, 1e-3);
    }
    COMPARE_NEAR(data.preprocess.apply(data.examples)(7, 3), (*data.train)(7, 3), 1e-4);
  }

  void every_whitening_can_be_undone() {
    for (const char* whitening : {"pca", "zca", "none"}) {
      Settings settings = small().set("data.whitening", whitening).set("data.components", 0);
      settings.set("data.log", true).set("data.srgb_to_linear", true).set("data.normalise", "norm");
      const Dataset data = load_dataset({clean_.path()}, {}, settings);
      const Preprocess& steps = data.preprocess;
      // Removing the patch mean leaves a zero eigenvalue, which is never kept.
      QCOMPARE(steps.dimension(), 35);
      COMPARE_NEAR(steps.variance_kept(), 1, 1e-5);
      std::vector<PatchLevel> levels;
      const Matrix whitened = steps.project(steps.prepare(data.examples, &levels));
      const Matrix back = steps.unprepare(steps.patch_pixels(whitened), levels);
      for (std::size_t i = 0; i < back.size(); ++i) {
        COMPARE_NEAR(back.data()[i], data.examples.data()[i], 1e-4);
      }
    }
  }

  void the_fewest_components_hold_the_variance() {
    const auto kept = [&](const Settings& s) {
      return load_dataset({clean_.path()}, {}, s).preprocess;
    };
    const Preprocess enough = kept(small().set("data.variance", 0.9));
    QVERIFY(enough.variance_kept() >= 0.9);
    QVERIFY(kept(small().set("data.components", enough.dimension() - 1)).variance_kept() < 0.9);
  }

  void held_out_patches_share_no_pixel() {
    // Every pixel has its own value.
    std::vector<float> numbers(3 * 40 * 50);
    std::ranges::copy(Random(0, "pixels").permutation(numbers.size()), numbers.begin());
    const Folder folder;
    write_npy(folder / "numbers.npy", numbers, {40, 50});
    for (const std::string split : {"region", "image"}) {
      const Dataset data = load_dataset({folder.path()}, {}, untouched().set("data.split", split));
      const std::set<float> seen(data.train->values().begin(), data.train->values().end());
      QVERIFY(data.held_out->rows() > 50);
      for (const float value : data.held_out->values()) QVERIFY(!seen.contains(value));
    }
  }

  void held_out_regions_lie_all_over_an_image_and_move_with_the_seed() {
    // Each pixel tells its place. The offsets give the patches full rank.
    constexpr int kSide = 150;
    std::vector<float> places(kSide * kSide);
    Random(0, "offsets").fill_uniform(places);
    for (int i = 0; i < kSide * kSide; ++i) places[i] = i + places[i] / 2;
    const Folder folder;
    write_npy(folder / "places.npy", places, {kSide, kSide});
    const auto corners = [&](int seed) {
      const Dataset data = load_dataset({folder.path()}, {}, untouched().set("data.seed", seed));
      const Matrix pixels = data.preprocess.patch_pixels(*data.held_out);
      std::set<int> found;
      for (int r = 0; r < pixels.rows(); ++r) found.insert(std::lround(pixels(r, 0)));
      return std::pair(found, data.held_out_facts);
    };
    const auto [first, facts] = corners(0);
    std::set<int> bands;
    for (const int place : first) bands.insert(place / (kSide * kSide / 3));
    QCOMPARE(bands.size(), 3U);
    QVERIFY(corners(1).first != first);
    // A tenth of 12 × 12 cells.
    QCOMPARE(facts.clusters, "regions");
    QCOMPARE(std::ranges::max(facts.patches, {}, &PatchFacts::cluster).cluster + 1, 14);
  }

  void whole_numbers_are_dequantised_at_their_own_depth() {
    Matrix levels(400, 36);
    Random random(0, "levels");
    for (float& value : levels.values()) value = random.below(256);
    const Folder folder;
    const auto loaded = [&](float gain) {
      Matrix items = levels;
      for (float& value : items.values()) value *= gain;
      write_npy(folder / "a.npy", items.values(), {6, 6});
      return load_dataset({folder.path()}, {}, small()).examples;
    };
    const Matrix raw = loaded(1);
    double mean_noise = 0;
    for (std::size_t i = 0; i < raw.size(); ++i) {
      const float noise = 256 * raw.data()[i] - levels.data()[i];
      QVERIFY(noise >= 0 && noise <= 1);
      mean_noise += noise / raw.size();
    }
    COMPARE_NEAR(mean_noise, 0.5, 0.01);
    QCOMPARE(loaded(257), raw);
    QCOMPARE(loaded(1.F / 255), raw);
    QCOMPARE(loaded(0.0031F)(3, 5), 0.0031F * levels(3, 5));
  }

  void rows_keep_their_values_when_they_widen_and_move() {
    PixelRows rows;
    const int count = PixelRows::kBlockRows + 5;
    const auto value = [](int i) { return i == 7 ? -0.5F : static_cast<float>(i); };
    for (int i = 0; i < count; ++i) rows.set(i, std::array{value(i), 65535.F});
    const std::vector<int> order = Random(0, "order").permutation(count);
    rows.permute(order);
    for (int i = 0; i < count; ++i) {
      std::array<float, 2> row{};
      rows.get(i, row);
      QVERIFY(row == (std::array{value(order[i]), 65535.F}));
    }
  }

  void items_of_the_patch_size_come_whole_and_in_order() {
    const Matrix items = Random(0, "items").normal_matrix(500, 36);
    const Folder folder;
    const Matrix others = Random(1, "items").normal_matrix(500, 36);
    write_npy(folder / "square.npy", others.values(), {6, 6});
    write_npy(folder / "flat.npy", items.values(), {36});
    const Dataset data = load_dataset({folder / "square.npy"}, {folder / "flat.npy"}, untouched());
    QCOMPARE(*data.train, others);
    QCOMPARE(*data.held_out, items);
    QCOMPARE(load_patches({folder / "flat.npy"}, Preprocess::identity(36), {}).whitened, items);
    QVERIFY(refusal([&] {
              load_patches({folder / "flat.npy"}, Preprocess::identity(9), {});
            }).contains("(N, 9)"));
  }

  void vectors_of_any_length_stay_as_they_are() {
    const Folder folder;
    for (const int length : {7, 12, 16}) {
      const Matrix items = Random(0, "vectors").normal_matrix(50, length);
      write_npy(folder / "a.npy", items.values(), {length});
      const Dataset data = load_dataset({folder.path()}, {}, untouched().set("data.patch_size", 0));
      QCOMPARE(*data.train, items.row_range(0, 45));
      QCOMPARE(load_patches({folder.path()}, data.preprocess, {}).whitened, items);
    }
  }

  void a_messy_folder_equals_a_clean_one() {
    const Folder messy;
    write_image(messy / "z été 1.PNG", dead_leaves(50, 70, 0));
    write_image(messy / "deep/er/b.TIFF", dead_leaves(60, 70, 1), 65535);
    write_image(messy / "colour.bmp", with_channels(dead_leaves(70, 70, 2), 3));
    write_image(messy / "floats.npy", dead_leaves(80, 70, 3), 1);
    write_image(messy / ".hidden.png", dead_leaves(80, 70, 4));
    write_file(messy / "notes.txt", "Taken in May.");
    write_file(messy / "half.png", "\x89PNG\r\n");
    create_directory_symlink(messy.path(), messy / "deep/loop");
    create_directory_symlink(messy.path().parent_path(), messy / "up");
    create_symlink(messy / "colour.bmp", messy / "again.bmp");

    const Dataset data = load_dataset({messy.path()}, {}, small());
    QCOMPARE(*data.train, *load_dataset({clean_.path()}, {}, small()).train);
    QCOMPARE(data.files.size(), 5U);
    QCOMPARE(data.notes.size(), 1U);
    QVERIFY(QString::fromStdString(data.notes[0]).contains("half.png: The file is truncated"));
  }

  void the_seed_picks_the_patches() {
    const std::string hash = load_dataset({clean_.path()}, {}, small()).hash;
    QCOMPARE(load_dataset({clean_.path()}, {}, small()).hash, hash);
    QVERIFY(load_dataset({clean_.path()}, {}, small().set("data.seed", 1)).hash != hash);
  }

  void subfolders_are_labels() {
    const Folder folder;
    write_image(folder / "10/a.png", dead_leaves(40, 40, 0));
    write_image(folder / "9/more/b.png", dead_leaves(40, 40, 1));
    const Dataset data = load_dataset({folder.path()}, {}, small());
    QCOMPARE(data.classes, (std::vector<std::string>{"9", "10"}));
  }

  void numbered_classes_are_in_order_of_value() {
    QCOMPARE(sorted_classes({"10", "007", "9", "0"}),
             (std::vector<std::string>{"0", "007", "9", "10"}));
  }

  void bad_pixels_are_counted_and_kept_out() {
    Image image = dead_leaves(60, 60, 0);
    std::fill_n(image.pixels.begin(), 10 * 60, 0.0F);
    image.at(30, 30) = NAN;
    image.at(40, 40) = INFINITY;
    const Folder folder;
    write_image(folder / "a.npy", image, 1);
    const Dataset data = load_dataset({folder.path()}, {}, small().set("data.log", true));
    const PixelCounts& counts = data.files[0].pixels;
    QCOMPARE((std::vector{counts.nan, counts.infinite, counts.zero}),
             (std::vector<std::int64_t>{1, 1, 600}));
    QCOMPARE(data.notes.size(), 1U);
    QVERIFY(data.flat_patches > 0);
    QVERIFY(std::ranges::all_of(data.train->values(), [](float v) { return std::isfinite(v); }));
  }

  void each_refusal_names_its_cause() {
    const Folder folder;
    const auto says = [&](const Settings& settings, const char* cause) {
      return refusal([&] { load_dataset({folder.path()}, {}, settings); }).contains(cause);
    };
    QVERIFY(says(small(), "no usable image"));
    write_image(folder / "a.png", Image(40, 40, 1));
    QVERIFY(says(small(), "flat"));
    QVERIFY(says(small().set("data.patch_size", 50), "too small"));
    write_image(folder / "a2.png", Image(40, 30, 1));
    QVERIFY(says(small().set("data.keep_flat", true), "flat or all alike"));
    write_npy(folder / "b.npy", Random(0, "signed").normal_matrix(40, 40).values(), {40});
    QVERIFY(says(small().set("data.log", true), "negative"));
    QVERIFY(says(small().set("data.patches", 15), "too few"));
    QVERIFY(says(small().set("data.patch_size", 64).set("data.patches", 20'000'000), "limit"));
  }

  void loading_can_be_cancelled() {
    std::stop_source source;
    const Progress progress{source.get_token(), [&](double) { source.request_stop(); }};
    QVERIFY_THROWS_EXCEPTION(Cancelled, load_dataset({clean_.path()}, {}, small(), progress));
  }
};

PATCHSCOPE_TEST(DatasetTest)

}  // namespace patchscope

#include "dataset_test.moc"
