#include <fmt/format.h>

#include <QListWidget>
#include <QTabWidget>
#include <QTreeView>

#include "core/base/atomic_file.h"
#include "core/data/npy_writer.h"
#include "core/numeric/random.h"
#include "core/run/applied.h"
#include "tests/support/suite.h"
#include "tests/ui/window/window_rig.h"
#include "ui/pages/data/path_chooser.h"
#include "ui/pages/figure_view.h"
#include "ui/pages/patch/pixel_canvas.h"
namespace patchscope {

using test::eventually;
using test::WindowRig;

class DataAndApplyTest : public QObject {
  Q_OBJECT

  /// A folder for each of two classes: level and upright stripes.
  static void write_stripes(const std::filesystem::path& folder) {
    for (const std::string name : {"level", "upright"}) {
      create_directories(folder / name);
      for (int i = 0; i < 15; ++i) {
        QImage image(12, 12, QImage::Format_Grayscale8);
        for (int p = 0; p < 144; ++p) {
          image.scanLine(p / 12)[p % 12] =
              (name == "level" ? p / 12 : p) % 4 < 2 ? 20 + i : 200 + i;
        }
        image.save(QString::fromStdString(folder / name / fmt::format("{}.png", i)));
      }
    }
  }

 private slots:
  void the_data_page_reports_and_reloads() {
    WindowRig rig;
    write_file(rig.path("images/broken.png"), "\x89PNG");
    QVERIFY(rig.train_tiny_model("gsm"));
    emit rig.workspace().request_page("Data");
    QVERIFY(eventually([&] { return rig.widget<QListWidget>("data-thumbnails").count() == 3; }));
    for (const char* view : {"data-steps", "data-histogram", "eigenvalues"}) {
      QVERIFY(rig.widget<FigureView>(view).figure());
    }
    rig.widget<QTabBar>("data-view").setCurrentIndex(1);
    const QAbstractItemModel& files = *rig.widget<QTreeView>("data-files").model();
    QCOMPARE(files.index(0, 0).data(), "broken.png");
    QCOMPARE(files.index(0, 4).data(), "The file is truncated.");

    rig.type("data.patch_size", "5");
    rig.answer(QMessageBox::Discard);
    QVERIFY(eventually([&] { return rig.press("Load and Start Again") && rig.all_answered(); }));
    QVERIFY(eventually([&] {
      return rig.document().has_model() && rig.document().run().preprocess->shape.width == 5;
    }));
  }

  void an_ambiguous_array_offers_a_thumbnail_of_each_reading() {
    WindowRig rig;
    write_npy(rig.path("noise.npy"), Random(0, "noise").normal_matrix(256, 256).values(), {256});
    rig.drop({rig.path("noise.npy")});
    QListWidget* readings = nullptr;
    QVERIFY(eventually([&] {
      const auto lists = rig.window().findChildren<QListWidget*>("data-readings");
      const auto shown = std::ranges::find_if(lists, &QWidget::isVisible);
      return (readings = shown == lists.end() ? nullptr : *shown) != nullptr;
    }));
    const auto in_columns = readings->findItems("256 of 16 × 16, grey\ndn", Qt::MatchExactly);
    QCOMPARE(in_columns.size(), 1);
    QVERIFY(!in_columns[0]->icon().isNull());
    QTest::mouseClick(readings->viewport(), Qt::LeftButton, {},
                      readings->visualItemRect(in_columns[0]).center());
    QVERIFY(eventually([&] { return rig.document().has_model(); }));
    QCOMPARE(rig.document().run().settings().text("data.layout"), "dn");
  }

  void a_photograph_is_denoised_and_filled_in() {
    WindowRig rig;
    QVERIFY(rig.train_tiny_model("gsm"));
    emit rig.workspace().request_page("Apply");
    const auto restored = [&] {
      return std::ranges::any_of(
          rig.widget<QWidget>("after").findChildren<QLabel*>(),
          [](const QLabel* note) { return note->text().startsWith("PSNR"); });
    };
    QVERIFY(eventually([&] { return rig.widget<QWidget>("restore").isEnabled(); }));
    rig.answer_with_file(rig.path("images/0.png"));
    QVERIFY(rig.press("Open Photograph…"));
    QVERIFY(eventually([&] { return rig.widget<QWidget>("restore").isEnabled(); }));
    QVERIFY(rig.press("Restore"));
    QVERIFY(eventually(restored));

    rig.choose("restore.task", "fill in");
    QVERIFY(eventually([&] { return rig.widget<QWidget>("restore").isEnabled(); }));
    QVERIFY(rig.press("Restore"));
    QVERIFY(eventually([&] { return rig.notices().contains("Paint over"); }));
    auto& canvas = rig.widget<PixelCanvas>("before");
    QTest::mouseClick(&canvas, Qt::LeftButton, {}, canvas.place_of({15, 15}).toPoint());
    QVERIFY(rig.press("Restore"));
    QVERIFY(eventually(restored));
    rig.answer_with_file(rig.path("restored.png"));
    QVERIFY(rig.press("Save Result…"));
    QVERIFY(eventually([&] { return exists(rig.path("restored.png")); }));
  }

  void a_dropped_picture_grows_a_texture_and_its_holes_get_several_answers() {
    WindowRig rig;
    write_file(rig.path("field.toml"),
               "data = {patch_size = 12, patches = 100}\n"
               "model = {kind = \"field\", filter_size = 3, mean_units = 4, size = 2}\n");
    rig.drop({rig.path("images/0.png"), rig.path("field.toml")});
    QVERIFY(eventually([&] {
      return rig.workspace().current() && rig.document().has_model() &&
             !rig.document().run().curves.empty();
    }));
    QVERIFY(
        eventually([&] { return rig.widget<FigureView>("overview-texture").figure() != nullptr; }));
    rig.document().pause();

    emit rig.workspace().request_page("Apply");
    QVERIFY(eventually([&] { return rig.widget<QWidget>("restore").isEnabled(); }));
    // A field has no features to classify.
    QVERIFY(eventually([&] { return !rig.widget<QTabWidget>("apply-tabs").isTabVisible(1); }));
    auto& canvas = rig.widget<PixelCanvas>("before");
    QTest::mouseClick(&canvas, Qt::LeftButton, {}, canvas.place_of({40, 40}).toPoint());
    std::vector<QImage> answers;
    for (const char* button : {"Fill In", "Draw Another Answer"}) {
      QVERIFY(rig.press(button));
      const QString note = QString("Answer %1").arg(answers.size() + 1);
      QVERIFY(eventually([&] {
        return std::ranges::any_of(
            rig.widget<QWidget>("after").findChildren<QLabel*>(),
            [&](const QLabel* label) { return label->text().startsWith(note); });
      }));
      answers.push_back(rig.widget<QWidget>("after").findChild<PixelCanvas*>()->grab().toImage());
    }
    QVERIFY(answers[0] != answers[1]);
  }

  void features_are_classified_stacked_and_written() {
    WindowRig rig;
    write_stripes(rig.path("stripes"));
    QVERIFY(rig.train_tiny_model());
    emit rig.workspace().request_page("Apply");
    rig.widget<QTabWidget>("apply-tabs").setCurrentIndex(1);
    rig.widget<PathChooser>("labelled-paths").set_paths({{rig.path("stripes")}});
    QVERIFY(rig.press("Classify"));
    QVERIFY(eventually([&] { return rig.widget<FigureView>("confusion").figure() != nullptr; }));
    QVERIFY(rig.widget<QLabel>("accuracy").text().startsWith("100.0%"));
    QCOMPARE(stored_accuracy(rig.document().run()).value_or(StoredAccuracy{}).accuracy, 1.0);

    QVERIFY(eventually(
        [&] { return rig.widget<FigureView>("accuracy-and-likelihood").figure() != nullptr; }));

    rig.type("stack.layers", "8 4");
    QVERIFY(rig.press("Train Stack"));
    QVERIFY(eventually([&] { return stack_sizes(rig.document().run()) == std::vector{8, 4}; }));
    rig.answer_with_file(rig.path("features.npy"));
    QVERIFY(rig.press("Write Features…"));
    QVERIFY(eventually([&] { return rig.notices().contains("Wrote 30 rows of 4 features"); }));

    Run changed = rig.document().run();
    changed.changes.emplace_back();
    QVERIFY(stack_sizes(changed).empty());
  }
};

PATCHSCOPE_TEST(DataAndApplyTest)

}  // namespace patchscope

#include "data_and_apply_test.moc"
