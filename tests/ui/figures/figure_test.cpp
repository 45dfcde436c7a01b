#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>
#include <QSvgRenderer>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/random.h"
#include "tests/support/suite.h"
#include "tests/ui/figures/made_figures.h"
#include "ui/export/render.h"
#include "ui/figures/amended.h"
#include "ui/figures/grid.h"
#include "ui/figures/group_columns.h"
#include "ui/figures/heat_map.h"
#include "ui/figures/parts/mosaic_layout.h"
#include "ui/figures/parts/ruler.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/comparison_views.h"
#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/learning_views.h"

namespace patchscope {
namespace {

/// Of the pixels that are painted at all.
QRect inked_bounds(const QImage& image) {
  QRect bounds;
  for (int y = 0; y < image.height(); ++y) {
    const auto* line = reinterpret_cast<const QRgb*>(image.constScanLine(y));
    for (int x = 0; x < image.width(); ++x) {
      if (qAlpha(line[x]) > 32) bounds |= QRect(x, y, 1, 1);
    }
  }
  return bounds;
}

std::vector<FigurePtr> one_of_each_figure() {
  const QString wordy = "A label that is a good deal longer than the room that it has";
  const Series dots{.kind = Series::Kind::scatter,
                    .name = wordy,
                    .x = {10, 170},
                    .y = {1e-3, 4e5},
                    .values = {-1, 2}};
  const Series line{
      .name = "Line", .x = {-50, 90, 400}, .y = {0, qQNaN(), 9e9}, .error = {1, 1, 1}};
  return {
      make_figure(Mosaic{.tiles = test::noise_tiles(37), .colour_bar = true}),
      make_figure(Mosaic{.tiles = test::noise_tiles(4),
                         .columns = 2,
                         .row_labels = {"First row", "Second"},
                         .column_labels = {"Input", "Mean units alone"}}),
      make_figure(GroupColumns{.tiles = test::noise_tiles(20),
                               .grouping = {.weights = Random(2, "w").normal_matrix(120, 20)},
                               .groups = {0, 7, 119},
                               .equal_contrast = true}),
      make_figure(Plot{.x = {wordy, 0, 180},
                       .y = {.label = wordy, .logarithmic = true},
                       .series = {dots, line},
                       .marks = {{179, wordy}}}),
      make_figure(Plot{
          .x = {"Angle"}, .y = {"Radius"}, .series = {dots}, .shape = Plot::Shape::half_polar}),
      make_figure(Plot{}),
      make_figure(HeatMap{.values = Random(3, "h").normal_matrix(5, 9), .x = {"x", -1, 1}}),
      make_figure(Table{{"Name", "Value"}, {{wordy.toStdString(), 1.5}}}),
  };
}

}  // namespace

class FigureTest : public QObject {
  Q_OBJECT

 private slots:
  void zero_is_mid_grey_and_the_limit_is_white() {
    const Tiles tiles{Matrix(1, 4, std::vector{-2.0F, 0.0F, 1.0F, 2.0F}), 1, 4};
    const QImage own = tile_image(tiles, 0);
    QCOMPARE(own.pixel(0, 0), qRgb(0, 0, 0));
    QCOMPARE(own.pixel(1, 0), qRgb(128, 128, 128));
    QCOMPARE(own.pixel(3, 0), qRgb(255, 255, 255));
    QCOMPARE(tile_image(tiles, 0, 1).pixel(2, 0), qRgb(255, 255, 255));
    QCOMPARE(tile_image({Matrix(1, 1), 1, 1}, 0).pixel(0, 0), qRgb(128, 128, 128));
  }

  void tiles_fill_their_room_on_the_screen() {
    Mosaic mosaic{.tiles = test::noise_tiles(100), .order = std::vector<int>(100)};
    // A whole magnification would take 0.53 of this.
    const QSizeF cells = MosaicLayout(mosaic, {.rect = {0, 0, 232, 232}}).cells.size();
    QVERIFY(cells.width() * cells.height() > 0.9 * 232 * 232);
  }

  void exported_tiles_cover_whole_device_pixels() {
    const Mosaic mosaic{.tiles = test::noise_tiles(5), .columns = 3, .order = {4, 3, 2, 1, 0}};
    for (const double ratio : {1.0, 1.25, 2.0}) {
      const Frame frame{.rect = {3, 5, 217, 131}, .pixel_ratio = ratio, .for_export = true};
      const QImage image = test::painted(*make_figure(mosaic), frame);
      for (int slot = 0; slot < 5; ++slot) {
        const QRectF tile = MosaicLayout(mosaic, frame).tile(slot);
        const QRect pixels((tile.topLeft() * ratio).toPoint(), (tile.size() * ratio).toSize());
        QVERIFY(pixels.width() >= 48 && pixels.width() % 8 == 0);
        QImage shown = image.copy(pixels).convertToFormat(QImage::Format_RGB32);
        shown.setDevicePixelRatio(1);
        QCOMPARE(shown, tile_image(mosaic.tiles, 4 - slot).scaled(pixels.size()));
      }
    }
  }

  void every_figure_stays_in_its_frame() {
    std::vector<FigurePtr> figures = one_of_each_figure();
    figures.push_back(
        make_figure(Grid{.panels = {{figures[0], "One"}, {figures[3], "Two"}}, .lettered = true}));
    for (int i = 0; i < std::ssize(figures); ++i) {
      for (const double width : {200.0, 700.0}) {
        for (const bool for_export : {false, true}) {
          Frame frame{.rect = {20, 20, width, 320}, .for_export = for_export};
          if (for_export) frame.rect.setHeight(figures[i]->natural_height(frame));
          const QRect ink = inked_bounds(test::painted(*figures[i], frame));
          QVERIFY2(ink.isValid() && frame.rect.adjusted(-2, -2, 2, 2).contains(ink),
                   qPrintable(QString("Figure %1 at %2").arg(i).arg(width)));
        }
      }
    }
  }

  void groups_rank_their_members_by_strength() {
    const Matrix weights(1, 4, std::vector{0.5F, 0.0F, -2.0F, 1.0F});
    const Table table =
        make_figure(GroupColumns{test::noise_tiles(4), {.weights = weights}})->table();
    const std::vector<std::vector<Cell>> expected{
        {0.0, 1.0, 2.0, -2.0}, {0.0, 2.0, 3.0, 1.0}, {0.0, 3.0, 0.0, 0.5}};
    QVERIFY(table.rows == expected);
  }

  void a_grid_keeps_all_its_panels_numbers() {
    const FigurePtr plot =
        make_figure(Plot{.x = {"Pixels"}, .y = {"Pixels"}, .series = {{.x = {1}, .y = {2}}}});
    const FigurePtr inner = make_figure(Grid{.panels = {{plot, "Inner"}}});
    QCOMPARE(to_csv(make_figure(Grid{.panels = {{plot}, {inner, "Outer"}}})->table()),
             "Panel,Series,Pixels (x),Pixels (y)\r\na,,1,2\r\nOuter / Inner,,1,2\r\n");
  }

  void ticks_are_round() {
    const auto labels = [](const Axis& axis, const Extent& data) {
      QStringList all;
      for (const Tick& tick : Ruler(axis, data).ticks(5)) all << tick.label;
      return all.join(' ');
    };
    QCOMPARE(labels({}, {-0.23, 0.41}), "−0.2 0 0.2 0.4");
    QCOMPARE(labels({}, {0, 39000}), "0 10k 20k 30k 40k");
    QCOMPARE(labels({.logarithmic = true}, {2e-4, 3}), "10⁻⁴ 10⁻³ 0.01 0.1 1");
    QCOMPARE(labels({}, {}), "0 0.2 0.4 0.6 0.8 1.0");
  }

  void a_vector_drawing_needs_no_clipping() {
    const Series line{.x = {-9, 0.5, 0.6, 9}, .y = {0, 50, -50, 0.5}, .error = {1, 1, 1, 1}};
    const Series bars{.kind = Series::Kind::bars, .x = {0, 1, 2}, .y = {9, -9, 9}};
    const FigurePtr figure =
        make_figure(Plot{.x = {.high = 1}, .y = {.high = 1}, .series = {line, bars}});
    QImage image(400, 400, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    const Frame frame{.rect = {100, 100, 200, 200}, .for_export = true, .vector = true};
    QBuffer svg;
    QSvgGenerator generator;
    generator.setOutputDevice(&svg);
    generator.setViewBox(image.rect());
    QPainter recorder(&generator);
    figure->paint(recorder, frame);
    recorder.end();
    QPainter painter(&image);
    QSvgRenderer(svg.data()).render(&painter);
    QVERIFY(inked_bounds(image).width() > 150 && frame.rect.contains(inked_bounds(image)));
  }

  void titles_and_notes_are_edited_or_left_out() {
    const FigurePtr both = draw_views(test::small_scene(), {"filters-phi", "likelihood"});
    QCOMPARE(both->wording().titles.size(), 2);
    const QByteArray svg = render_svg(*reworded(both, {"Whole", {{"Mine"}, {""}}}), {});
    QVERIFY(svg.contains("Whole") && svg.contains("Mine") &&
            svg.contains("Held-out log-likelihood"));
    QVERIFY(!svg.contains("Basis functions") && !svg.contains("standard error"));
    QVERIFY_THROWS_EXCEPTION(InputError, reworded(both, {.wording = {.notes = {"a", "b"}}}));
    for (const QString& title :
         draw_views(test::small_scene(), {"culpepper-5", "ranzato-7"})->wording().titles) {
      QVERIFY(!title.contains("Figure"));
    }
  }

  void fits_at_the_limit_of_bandwidth_make_no_peak() {
    GaborFit narrow{{.frequency = 0.25F, .width = 2}};
    narrow.quality = 1;
    GaborFit edge = narrow;
    edge.width = GaborFit::kFewestCycles / edge.frequency;
    const Plot plot = frequency_bandwidth_plot({.fits = {narrow, edge, edge}});
    QCOMPARE(std::reduce(plot.series[0].y.begin(), plot.series[0].y.end()), 1);
    QCOMPARE(plot.note, "2 more are over 3.6 octaves");
  }

  void a_histogram_counts_what_lies_outside() {
    const Series bars = histogram(std::vector{0.1F, 0.2F, 0.9F, 7.0F}, 2, 0, 1);
    QCOMPARE(bars.x, (std::vector{0.25, 0.75}));
    QCOMPARE(bars.y, (std::vector{1.0, 0.5}));
  }

  void the_likelihood_plot_shows_the_end_of_the_climb() {
    Scene scene = test::small_scene();
    const Plot plot = likelihood_plot(scene);
    QVERIFY(plot.y.low > -60 && plot.y.low < -40 && plot.y.high > -19);
    QCOMPARE(plot.marks.size(), 1);
    QCOMPARE(plot.marks[0].label, "σ = 0.3");
    QCOMPARE(plot.references[0].at, -40);
    scene.snapshot = scene.run.history[0];
    QCOMPARE(likelihood_plot(scene).series[0].x.size(), 1);
    QCOMPARE(likelihood_plot(scene).x.high, plot.x.high);
  }

  void a_far_baseline_is_named_and_does_not_flatten_the_curve() {
    Scene scene = test::small_scene();
    const Plot near = likelihood_plot(scene);
    scene.run.baselines.push_back({"gsm", "Far", -200});
    const Plot plot = likelihood_plot(scene);
    QCOMPARE(plot.y.low, near.y.low);
    QCOMPARE(plot.references.size(), 2);
    QVERIFY(plot.note.contains("Far: −200"));
    QVERIFY(!plot.note.contains("Gaussian:"));
    QVERIFY(overlaid_curves(lineup_of(scene), Timeline::seconds).note.contains("Far: −200"));
  }

  void no_line_crosses_a_change() {
    const Series curve = likelihood_plot(test::small_scene()).series[0];
    QCOMPARE(curve.x, (std::vector{0.0, 50.0, 60.0, 100.0}));
    QVERIFY(std::isnan(curve.y[2]));
  }

  void the_axis_keeps_a_dip_that_was_undone() {
    Scene scene = test::small_scene();
    scene.run.likelihood = {{10, 0, -5000, 9}, {50, 1, -30, 1}, {70, 1, -150, 1}, {100, 2, -20, 1}};
    const Plot plot = likelihood_plot(scene);
    QVERIFY(plot.y.low < -151 && plot.y.low > -200);
  }

  void a_baseline_that_is_still_to_come_is_named() {
    Scene scene = test::small_scene();
    QVERIFY(likelihood_plot(scene).note.contains("pending"));
    scene.run.baselines.insert(scene.run.baselines.end(), {{"gsm", "", -30}, {"mogsm", "", -25}});
    QVERIFY(!likelihood_plot(scene).note.contains("pending"));
  }
};

PATCHSCOPE_TEST(FigureTest)

}  // namespace patchscope

#include "figure_test.moc"
