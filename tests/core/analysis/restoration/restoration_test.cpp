#include "core/analysis/restoration/restoration.h"

#include <fmt/format.h>

#include "core/data/dataset.h"
#include "core/data/image_writer.h"
#include "core/data/pixelwise.h"
#include "core/models/family.h"
#include "core/numeric/parallel.h"
#include "tests/core/data/made_data.h"
#include "tests/support/suite.h"

namespace patchscope {

class RestorationTest : public QObject {
  Q_OBJECT

  struct Fitted {
    ModelPtr model;
    Preprocess preprocess;
  };

  Fitted fitted(const std::string& kind, Settings data_choices = {}) const {
    data_choices.set("data.patch_size", 5).set("data.components", 16).set("data.patches", 3000);
    const Dataset data = load_dataset({folder_.path()}, {}, data_choices);
    Settings settings = default_settings(family(kind).settings).set("model.kind", kind);
    if (settings.contains("model.size")) settings.set("model.size", kind == "mogsm" ? 3 : 16);
    const auto learner = family(kind).start({settings, data.train});
    constexpr int kSteps = 100;
    for (int i = 0; i < kSteps && !learner->finished(); ++i)
      learner->step({i, 1, 1.0F * i / kSteps}, {});
    return {learner->model(), data.preprocess};
  }

  /// A scratch, and a hole wider than a patch.
  static Image damage() {
    Image mask(40, 40, 1);
    for (int i = 0; i < 40; ++i) mask.at(i, 39 - i) = 1;
    for (int i = 0; i < 49; ++i) mask.at(5 + i / 7, 5 + i % 7) = 1;
    return mask;
  }

  void check_restores(const Fitted& fit, const Image& clean, const std::string& name) const {
    const Image noisy = with_noise(clean, 0.1, 0);
    const double gain =
        psnr(denoise(noisy, 0.1, *fit.model, fit.preprocess), clean) - psnr(noisy, clean);
    QVERIFY2(gain > 2, fmt::format("{} gains {} dB", name, gain).c_str());

    const Image filled =
        fill_in(painted_out(clean, damage()), damage(), *fit.model, fit.preprocess);
    QVERIFY2(psnr(filled, clean) > psnr(painted_out(clean, damage(), 0.5F), clean) + 3,
             name.c_str());
    QCOMPARE(painted_out(filled, damage()), painted_out(clean, damage()));
  }

  test::Folder folder_;
  const Image clean_ = test::dead_leaves(40, 40, 9);

 private slots:
  void initTestCase() {
    for (int i = 0; i < 4; ++i)
      write_image(folder_ / fmt::format("{}.png", i), test::dead_leaves(40, 40, i));
  }

  void every_model_of_patches_restores() {
    for (const Family& each : families()) {
      if (is_pixelwise(default_settings(each.settings))) continue;
      check_restores(fitted(each.kind), clean_, each.kind);
    }
  }

  void every_preprocessing_is_undone() {
    const std::map<std::string, Value> choices{{"data.log", true},
                                               {"data.srgb_to_linear", true},
                                               {"data.remove_patch_mean", false},
                                               {"data.normalise", "variance"},
                                               {"data.whitening", "zca"},
                                               {"data.colour", true}};
    for (const auto& [key, value] : choices)
      check_restores(fitted("gsm", Settings().set(key, value)), clean_, key);
    check_restores(fitted("gsm"), with_channels(clean_, 3), "a colour image");
  }

  void threads_do_not_change_the_result() {
    const Fitted fit = fitted("gsm");
    const Image shared = denoise(clean_, 0.1, *fit.model, fit.preprocess);
    const ThreadLimit alone(1);
    QCOMPARE(denoise(clean_, 0.1, *fit.model, fit.preprocess), shared);
  }

  void noise_is_estimated() {
    COMPARE_NEAR(estimate_noise(with_noise(Image(99, 99, 1), 0.1, 0)), 0.1, 0.005);
  }

  void impossible_requests_are_refused() {
    const Fitted fit = fitted("gaussian");
    Image all(40, 40, 1);
    std::ranges::fill(all.pixels, 1);
    QVERIFY(test::refusal([&] {
              fill_in(clean_, all, *fit.model, fit.preprocess);
            }).contains("covers the whole image"));
    QVERIFY(test::refusal([&] {
              fill_in(clean_, Image(9, 9, 1), *fit.model, fit.preprocess);
            }).contains("mask"));
    QVERIFY(test::refusal([&] {
              denoise(Image(4, 9, 1), 0.1, *fit.model, fit.preprocess);
            }).contains("too few"));
  }
};

PATCHSCOPE_TEST(RestorationTest)

}  // namespace patchscope

#include "restoration_test.moc"
