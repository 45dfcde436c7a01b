#include <QLabel>
#include <QTest>

#include "tests/support/suite.h"
#include "tests/ui/figures/made_figures.h"
#include "ui/figures/grid.h"
#include "ui/figures/mosaic.h"
#include "ui/figures/plot.h"
#include "ui/pages/figure_view.h"

namespace patchscope {

class FigureViewTest : public QObject {
  Q_OBJECT

  static FigurePtr two_lines(double end) {
    return make_figure(Plot{.x = {"Time"},
                            .y = {"Height", 0, 10},
                            .series = {{.name = "Low", .x = {0, 50, end}, .y = {1, 1, 1}},
                                       {.name = "High", .x = {0, 50, end}, .y = {9, 9, 9}}}});
  }

  /// The extent of the data between two points of the view.
  static QSizeF span(const FigureView& view, QPointF from = {120, 100}, QPointF to = {160, 140}) {
    const QPointF apart =
        view.hit(to).value_or(Hit{}).position - view.hit(from).value_or(Hit{}).position;
    return {std::abs(apart.x()), std::abs(apart.y())};
  }

  static void turn_wheel(FigureView& view, const QPointF& at, int notches) {
    QWheelEvent event(at, at, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&view, &event);
  }

  static void move(FigureView& view, const QPointF& to, Qt::MouseButtons buttons = {}) {
    QMouseEvent event(QEvent::MouseMove, to, to, Qt::NoButton, buttons, {});
    QCoreApplication::sendEvent(&view, &event);
  }

  static void drag(FigureView& view, const QPoint& from, const QPoint& to) {
    QTest::mousePress(&view, Qt::LeftButton, {}, from);
    move(view, to, Qt::LeftButton);
    QTest::mouseRelease(&view, Qt::LeftButton, {}, to);
  }

  static std::optional<QPoint> find(const FigureView& view, const QString& text) {
    for (int y = 0; y < view.height(); y += 6) {
      for (int x = 0; x < view.width(); x += 6) {
        if (view.hit(QPointF(x, y)).value_or(Hit{}).text.startsWith(text)) return QPoint(x, y);
      }
    }
    return std::nullopt;
  }

 private slots:
  void a_mosaic_picks_zooms_and_pans() {
    FigureView view;
    view.resize(204, 204);
    view.set_figure(
        make_figure(Mosaic{.tiles = test::noise_tiles(4), .item = {Item::Kind::filter, 1}}));
    std::vector<int> picks;
    connect(&view, &FigureView::picked, [&](const Hit& hit) {
      picks.push_back(hit.item.index);
      view.set_highlighted({hit.item});
    });
    const auto at = [&](double x, double y) { return view.hit({x, y}).value_or(Hit{}).item.index; };
    QTest::mouseClick(&view, Qt::LeftButton, {}, {150, 50});
    QTest::keyClick(&view, Qt::Key_Right);
    QCOMPARE(picks, (std::vector{1, 2}));

    QTest::keyClick(&view, Qt::Key_Plus);
    drag(view, {190, 190}, {10, 10});
    QCOMPARE(picks.size(), 2);
    QCOMPARE(at(50, 50), 3);
    QTest::mouseDClick(&view, Qt::LeftButton);
    QCOMPARE(at(50, 50), 0);
    drag(view, {120, 20}, {180, 80});
    QCOMPARE(at(50, 150), 1);
  }

  void the_wheel_zooms_a_plot_or_one_of_its_axes() {
    FigureView view;
    view.resize(300, 260);
    view.set_figure(two_lines(100));
    const QSizeF whole = span(view);
    turn_wheel(view, {140, 120}, 3);
    COMPARE_NEAR(span(view).width() / whole.width(), 0.512, 0.03);
    COMPARE_NEAR(span(view).height() / whole.height(), 0.512, 0.03);
    QTest::mouseDClick(&view, Qt::LeftButton, {}, {140, 120});
    QCOMPARE(span(view), whole);
    turn_wheel(view, {140, 250}, 3);
    COMPARE_NEAR(span(view).width() / whole.width(), 0.512, 0.03);
    QCOMPARE(span(view).height(), whole.height());
    turn_wheel(view, {140, 120}, -20);
    QVERIFY(!view.zoomed());
  }

  void a_zoom_outlasts_new_data_but_not_the_run() {
    FigureView view;
    view.resize(300, 260);
    view.set_figure(two_lines(100));
    const double whole = span(view).width();
    drag(view, {100, 80}, {150, 160});
    const QSizeF boxed = span(view);
    QVERIFY(boxed.width() < whole / 4);
    view.set_figure(two_lines(400));
    QCOMPARE(span(view), boxed);
    view.set_figure(nullptr);
    view.set_figure(two_lines(100));
    QCOMPARE(span(view).width(), whole);
  }

  void each_panel_zooms_alone_and_so_does_a_polar_plot() {
    const Plot polar{.x = {"Angle"}, .y = {"Radius", 0, 1}, .shape = Plot::Shape::half_polar};
    FigureView view;
    view.resize(600, 260);
    view.set_figure(
        make_figure(Grid{.panels = {{two_lines(100)}, {make_figure(polar)}}, .columns = 2}));
    const QSizeF left = span(view);
    const double radius = span(view, {452, 100}, {452, 130}).height();
    turn_wheel(view, {452, 115}, 3);
    QCOMPARE(span(view), left);
    COMPARE_NEAR(span(view, {452, 100}, {452, 130}).height() / radius, 0.512, 0.03);
  }

  void the_pointer_reads_a_curve_and_the_legend_hides_it() {
    FigureView view;
    view.resize(300, 260);
    view.set_figure(two_lines(100));
    const QPoint point = find(view, "Low\nTime: 50").value_or(QPoint());
    move(view, point);
    QCOMPARE(view.findChild<QLabel*>("readout")->text(), "Low\nTime: 50\nHeight: 1");
    const QImage before = view.grab().toImage();
    QTest::mouseClick(&view, Qt::LeftButton, {}, find(view, "Click to hide").value_or(QPoint()));
    QVERIFY(!find(view, "Low") && find(view, "High") && find(view, "Click to show"));
    QVERIFY(view.grab().toImage() != before);
  }
};

PATCHSCOPE_TEST(FigureViewTest)

}  // namespace patchscope

#include "figure_view_test.moc"
