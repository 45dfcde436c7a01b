#include <QtWidgets>

#include "core/models/family.h"
#include "core/numeric/vector_math.h"
#include "tests/support/suite.h"
#include "tests/ui/pages/planted_run.h"
#include "ui/figures/views/group_choice.h"
#include "ui/pages/filters/filters_page.h"
#include "ui/pages/groups/groups_page.h"
#include "ui/pages/inspector/inspector.h"
#include "ui/pages/model_page.h"
#include "ui/pages/patch/patch_page.h"
#include "ui/pages/patch/pixel_canvas.h"

namespace patchscope {

/// Clicks through each page beside the inspector, for both families of models.
class ExplorePagesTest : public QObject {
  Q_OBJECT

  using Kind = Item::Kind;
  using Numbers = std::vector<double>;

  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<QWidget> window_;

  const Selection& selection() const { return workspace_->selection(); }

  template <typename PageType>
  void open_page() {
    QFETCH_GLOBAL(QString, kind);
    workspace_ = std::make_unique<Workspace>();
    window_ = std::make_unique<QWidget>();
    auto* row = new QHBoxLayout(window_.get());
    row->setSizeConstraint(QLayout::SetNoConstraint);
    row->addWidget(new PageType(*workspace_), 3);
    row->addWidget(new Inspector(*workspace_), 1);
    window_->resize(1100, 1000);
    window_->show();
    workspace_->add(std::make_unique<Document>(test::planted_run(kind.toStdString()), ""));
  }

  /// Waits for the first visible widget of this type and name.
  template <typename Widget>
  Widget* shown(const QString& name = {}) {
    Widget* found = nullptr;
    const bool there = QTest::qWaitFor([&] {
      const QList<Widget*> all = window_->findChildren<Widget*>(name);
      const auto visible = std::ranges::find_if(all, &QWidget::isVisible);
      found = visible == all.end() ? nullptr : *visible;
      return found != nullptr;
    });
    if (!there) qFatal("No widget \"%s\" is visible.", qPrintable(name));
    return found;
  }

  /// One column of a view's table, or with `by_row` one row, less its first cell.
  Numbers numbers(const QString& view, int index, bool by_row = false) {
    const FigurePtr figure = shown<FigureView>(view)->figure();
    const Table table = figure ? figure->table() : Table{};
    Numbers found;
    for (int row = 0; row < std::ssize(table.rows); ++row) {
      for (int column = by_row ? 1 : 0; column < std::ssize(table.rows[row]); ++column) {
        const double* number = std::get_if<double>(&table.rows[row][column]);
        if (number && (by_row ? row : column) == index) found.push_back(*number);
      }
    }
    return found;
  }
  Numbers tile(const QString& view, int index) { return numbers(view, index, true); }

  bool click(const QString& name, const Item& item) {
    FigureView* view = shown<FigureView>(name);
    if (!QTest::qWaitFor([&] { return view->figure() != nullptr; })) return false;
    for (int y = 0; y < view->height(); y += 7) {
      for (int x = 0; x < view->width(); x += 7) {
        const Hit hit = view->hit(QPointF(x, y)).value_or(Hit{});
        if (hit.item != item && hit.group != item) continue;
        QTest::mouseClick(view, Qt::LeftButton, {}, {x, y});
        return true;
      }
    }
    return false;
  }

  void choose(const QString& name, const QString& choice) {
    auto* box = shown<QComboBox>(name);
    for (int step = 0; step < box->count() && box->currentText() != choice; ++step) {
      QTest::keyClick(box, box->findText(choice) > box->currentIndex() ? Qt::Key_Down : Qt::Key_Up);
    }
    QCOMPARE(box->currentText(), choice);
  }

  void turn_to(const QString& title) {
    QTabBar* tabs = shown<QTabBar>();
    for (int tab = 0; tab < tabs->count(); ++tab) {
      if (tabs->tabText(tab) == title)
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
    }
    QCOMPARE(tabs->tabText(tabs->currentIndex()), title);
  }

  bool press(const QString& part_of_text) {
    for (QAbstractButton* button : window_->findChildren<QAbstractButton*>()) {
      if (!button->isVisible() || !button->text().contains(part_of_text)) continue;
      button->click();
      return true;
    }
    return false;
  }

  static Numbers first(Numbers all, std::size_t count) {
    all.resize(std::min(count, all.size()));
    return all;
  }

 private slots:
  void initTestCase_data() {
    QTest::addColumn<QString>("kind");
    QTest::newRow("bilinear") << "bilinear";
    QTest::newRow("mcrbm") << "mcrbm";
  }

  void cleanup() {
    window_.reset();
    workspace_.reset();
    wait_for_jobs();
  }

  void a_click_on_a_filter_fills_the_inspector() {
    open_page<FiltersPage>();
    QVERIFY(click("filters", {Kind::filter, 0, 5}));
    QCOMPARE(selection().filter, 5);
    QTRY_COMPARE(tile("filter", 0), tile("filters", 5));
    QCOMPARE(numbers("filter-patches", 0).size(), 12);

    QTest::keyClick(shown<FigureView>("filters"), Qt::Key_Right);
    QTRY_COMPARE(tile("filter", 0), tile("filters", 6));
    QVERIFY(press("leads"));
    QCOMPARE(selection().focus, Selection::Focus::group);
    QTRY_COMPARE(numbers("members", 0), (Numbers{6, 13, 23}));
  }

  void the_polar_plot_picks_filters() {
    open_page<FiltersPage>();
    QVERIFY(click("frequencies", {Kind::filter, 0, 3}));
    QCOMPARE(selection().filter, 3);
    COMPARE_NEAR(numbers("frequencies", 7).at(3), 21.5 * 7.5, 0.5);
  }

  void filters_sort() {
    open_page<FiltersPage>();
    QTRY_COMPARE(first(numbers("filters", 0), 3), (Numbers{0, 1, 2}));
    choose("Sort", "Norm");
    QTRY_COMPARE(first(numbers("filters", 0), 3), (Numbers{23, 22, 21}));
    choose("Sort", "Orientation");
    QTRY_COMPARE(first(numbers("filters", 0), 4), (Numbers{0, 7, 14, 21}));
  }

  void the_inspector_shares_the_choice_of_view() {
    open_page<FiltersPage>();
    Run run = workspace_->current()->run();
    auto preprocess = std::make_shared<Preprocess>(*run.preprocess);
    scale(preprocess->whiten.values(), 4);
    run.preprocess = preprocess;
    workspace_->set_current(workspace_->add(std::make_unique<Document>(run, "")));
    QVERIFY(click("filters", {Kind::filter, 0, 0}));
    for (const auto& [view, length] : {std::pair("Basis", 1.0), {"Filter", 4.0}, {"Basis", 1.0}}) {
      choose("View", view);
      const auto has_length = [length = length](const Numbers& pixels) {
        const double square = std::inner_product(pixels.begin(), pixels.end(), pixels.begin(), 0.0);
        return std::abs(std::sqrt(square) - length) < 1e-3;
      };
      QTRY_VERIFY(has_length(tile("filters", 0)) && has_length(tile("filter", 0)));
    }
  }

  void views_follow_the_history() {
    open_page<FiltersPage>();
    QVERIFY(click("filters", {Kind::filter, 0, 2}));
    Numbers doubled = tile("filters", 2);
    for (double& value : doubled) value *= 2;
    Snapshot earlier = *workspace_->current()->shown();
    Record record = earlier.model->record();
    for (auto& [name, matrix] : record.matrices) scale(matrix.values(), 2);
    earlier.model = family(earlier.model->kind()).load(record);
    workspace_->current()->rewind(std::make_shared<Snapshot>(earlier));
    QTRY_COMPARE(tile("filters", 2), doubled);
    QTRY_COMPARE(tile("filter", 0), doubled);
  }

  void a_click_on_a_group_colours_its_members() {
    open_page<GroupsPage>();
    QVERIFY(click("groups", {Kind::group, 0, 3}));
    QTRY_COMPARE(shown<QSpinBox>("Group")->value(), 3);
    Numbers weights(test::kPlantedFilters);
    weights[3] = 0.7F;
    weights[10] = 0.2F;
    weights[20] = 0.1F;
    QTRY_COMPARE(numbers("group-frequencies", 3), weights);
    QTRY_VERIFY(tile("group-samples", 11).at(27) != 0);

    // The columns scroll to a group that is chosen elsewhere.
    shown<QSpinBox>("Group")->setValue(23);
    QTRY_VERIFY(std::ranges::count(numbers("groups", 0), 23) > 0);
    turn_to("Map");
    QVERIFY(click("map", {Kind::filter, 0, 9}));
    QCOMPARE(selection().filter, 9);
    QCOMPARE(selection().group, 23);
  }

  void groups_sort_and_are_starred_and_found_in_a_photograph() {
    open_page<GroupsPage>();
    const auto listed = [this] {
      Numbers groups = numbers("groups", 0);
      groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
      return groups;
    };
    QTRY_VERIFY(listed().size() > 3);
    choose("Sort groups", "Collinearity");
    const Scene scene{workspace_->current()->run()};
    const std::vector<int> order = sorted_groups(scene, 0, GroupSort::collinearity, {});
    QVERIFY(!std::ranges::is_sorted(order));
    QTRY_COMPARE(first(listed(), 3), Numbers(order.begin(), order.begin() + 3));

    for (const int group : {5, 2}) {
      workspace_->select_group(0, group);
      QTest::qWait(5);
      QVERIFY(press("☆ Star"));
    }
    choose("Sort groups", "Index");
    QVERIFY(press("Starred only"));
    QTRY_COMPARE(listed(), (Numbers{2, 5}));

    workspace_->select_group(0, 9);
    QVERIFY(press("Show in a Photograph"));
    FigureView* view = shown<FigureView>("group-activity");
    QTRY_COMPARE(view->hit(view->rect().center()).value_or(Hit{}).text.count("group"), 3);
    const QImage coloured = view->grab().toImage();
    shown<QSlider>("Opacity")->setValue(0);
    QTRY_VERIFY(view->grab().toImage() != coloured);
  }

  void pointing_at_a_symbol_lights_it_up() {
    open_page<ModelPage>();
    FigureView* view = shown<FigureView>("diagram");
    QTRY_VERIFY(view->figure());
    QFETCH_GLOBAL(QString, kind);
    std::string symbols;
    for (const auto& row : view->figure()->table().rows)
      symbols += std::get<std::string>(row[0]) + " ";
    QCOMPARE(symbols, kind == "mcrbm" ? "v C y P hᶜ W hᵐ " : "c Θ Θc d Ψ Ψd ⊙ Φ σn x ");
    const QImage before = view->grab().toImage();
    QVERIFY(click("diagram", {Kind::symbol, 0, 1}));
    QVERIFY(view->grab().toImage() != before);
  }

  void a_slider_redraws_the_patch_at_once() {
    open_page<PatchPage>();
    QTRY_VERIFY(!tile("reconstruction", 1).empty());
    const Numbers reconstruction = tile("reconstruction", 1);
    QCOMPARE(tile("reconstruction", 3), reconstruction);
    for (QSlider* slider : window_->findChildren<QSlider*>()) {
      const Numbers before = tile("reconstruction", 3);
      QTest::keyClick(slider, slider->value() > slider->maximum() / 2 ? Qt::Key_Home : Qt::Key_End);
      QTRY_VERIFY(tile("reconstruction", 3) != before);
    }
    QCOMPARE(tile("reconstruction", 1), reconstruction);
    QVERIFY(press("Reset Sliders"));
    QTRY_COMPARE(tile("reconstruction", 3), reconstruction);
  }

  void a_patch_comes_from_the_data_or_a_photograph() {
    open_page<PatchPage>();
    QTRY_VERIFY(!numbers("patches", 0).empty());
    QVERIFY(click("patches", {Kind::patch, 0, static_cast<int>(numbers("patches", 0).at(4))}));
    QTRY_COMPARE(tile("reconstruction", 0), tile("patches", 4));

    turn_to("Activity");
    QTRY_VERIFY(shown<FigureView>("activity")->figure());
    turn_to("Latents");
    auto* photograph = shown<PixelCanvas>("photograph");
    QTest::mouseClick(photograph, Qt::LeftButton, {}, photograph->place_of({90, 90}).toPoint());
    QCOMPARE(selection().patch, -1);
    QTRY_VERIFY(tile("reconstruction", 0) != tile("patches", 4));
    const Numbers before = tile("reconstruction", 0);
    QTest::keyClick(photograph, Qt::Key_Down);
    QTRY_VERIFY(tile("reconstruction", 0) != before);
    COMPARE_NEAR(tile("reconstruction", 0).at(0), before.at(8), 1e-5);
  }

  void latents_are_redrawn_and_swapped() {
    open_page<PatchPage>();
    turn_to("Redraw");
    QTRY_VERIFY(!tile("redraws", 1).empty());
    const Numbers held = tile("redraws", 0);
    const Numbers drawn = tile("redraws", 1);
    QVERIFY(press("Draw Again"));
    QTRY_VERIFY(tile("redraws", 1) != drawn);
    QCOMPARE(tile("redraws", 0), held);
    QVERIFY(press("Keep as the Other"));
    QTRY_COMPARE(tile("swaps", 1), held);
  }

  void paint_is_spread_where_there_is_a_covariance() {
    open_page<PatchPage>();
    QFETCH_GLOBAL(QString, kind);
    QTRY_COMPARE(shown<QTabBar>()->isTabVisible(5), kind == "mcrbm");
    if (kind != "mcrbm") return;
    turn_to("Paint");
    QTRY_VERIFY(!tile("spread", 0).empty());
    QVERIFY(press("Wipe"));
    QCOMPARE(tile("spread", 0), Numbers(64));
    auto* canvas = shown<PixelCanvas>("canvas");
    QTest::mouseClick(canvas, Qt::RightButton, {}, canvas->place_of({6, 1}).toPoint());
    const Numbers spread = tile("spread", 0);
    QCOMPARE(std::ranges::min_element(spread) - spread.begin(), 8 + 6);
  }

  void another_run_replaces_everything() {
    open_page<PatchPage>();
    workspace_->select_filter(0, 23);
    QTRY_VERIFY(!tile("reconstruction", 1).empty());
    const Numbers before = tile("reconstruction", 1);
    QFETCH_GLOBAL(QString, kind);
    const Run other = test::planted_run(kind == "mcrbm" ? "bilinear" : "mcrbm");
    workspace_->set_current(workspace_->add(std::make_unique<Document>(other, "")));
    QTRY_VERIFY(!tile("reconstruction", 1).empty() && tile("reconstruction", 1) != before);
    while (workspace_->current()) workspace_->close(workspace_->current());
    QTest::qWait(20);
  }
};

PATCHSCOPE_TEST(ExplorePagesTest)

}  // namespace patchscope

#include "explore_pages_test.moc"
