#include "ui/pages/compare/comparison_card.h"

#include <fmt/format.h>

#include <QHeaderView>
#include <QTableWidget>

#include "core/training/likelihood_curve.h"
#include "ui/figures/views/model_views.h"
#include "ui/pages/compare/choices.h"
#include "ui/text.h"
#include "ui/widgets/job_bar.h"

namespace patchscope {
namespace {

FigureView* comparison_view(const QString& name) {
  auto* view = new FigureView;
  view->setObjectName(name);
  view->set_export_name(name);
  return view;
}

}  // namespace

ComparisonCard::ComparisonCard()
    : Card({}),
      picture_(new Segments(tr("Picture"))),
      timeline_(new QComboBox),
      opponent_(new QComboBox),
      stack_(new QStackedWidget),
      curves_(comparison_view("compare-curves")),
      scatter_(comparison_view("compare-patches")),
      patch_(comparison_view("compare-patch")),
      patch_scores_(hint_label()),
      models_(comparison_view("compare-models")),
      settings_(new QTableWidget) {
  picture_->set_labels({tr("Curves"), tr("Patches"), tr("Models"), tr("Settings")});
  timeline_->addItems({tr("By iteration"), tr("By time")});
  timeline_->setAccessibleName(tr("Horizontal axis"));
  opponent_->setAccessibleName(tr("The run to set against the reference"));
  opponent_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  opponent_->setMinimumContentsLength(14);
  for (QWidget* control : std::initializer_list<QWidget*>{timeline_, opponent_, picture_}) {
    add_control(control);
  }
  curves_->set_placeholder(tr("A run’s curve appears here once it has trained."));
  scatter_->set_placeholder(
      tr("Evaluate the reference and another run on the same data, to see "
         "on which patches each does better."));
  models_->set_placeholder(tr("Drawing samples…"));
  settings_->setObjectName("compare-settings");
  settings_->setEditTriggers(QTableWidget::NoEditTriggers);
  settings_->setFrameShape(QFrame::NoFrame);
  settings_->verticalHeader()->hide();
  settings_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  settings_->horizontalHeader()->setMinimumSectionSize(120);
  settings_->horizontalHeader()->setMaximumSectionSize(260);
  settings_->horizontalHeader()->setStretchLastSection(true);
  settings_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  patch_->setFixedSize(150, 150);
  patch_scores_->setFixedWidth(150);
  patch_scores_->setAlignment(Qt::AlignTop);

  auto* patches = new QWidget;
  auto* grid = new QGridLayout(patches);
  grid->setContentsMargins({});
  grid->addWidget(scatter_, 0, 0, 2, 1);
  grid->addWidget(patch_, 0, 1);
  grid->addWidget(patch_scores_, 1, 1);
  for (QWidget* picture : std::initializer_list<QWidget*>{curves_, patches, models_, settings_}) {
    stack_->addWidget(picture);
  }
  body()->addWidget(stack_, 1);
  body()->addWidget(new JobBar(&supplying_, tr("Estimating a curve from a run’s history")));

  connect(picture_, &QTabBar::currentChanged, this, &ComparisonCard::redraw);
  connect(timeline_, &QComboBox::activated, this, &ComparisonCard::redraw);
  connect(opponent_, &QComboBox::activated, this, &ComparisonCard::redraw);
  connect(&drawing_, &Job::failed, models_, &FigureView::set_placeholder);
  connect(scatter_, &FigureView::picked, this, [this](const Hit& hit) {
    if (hit.item.kind == Item::Kind::patch) picked_patch_ = hit.item.index;
    draw_patch();
  });
}

void ComparisonCard::show_runs(std::vector<ComparedRun> runs, int reference) {
  runs_ = std::move(runs);
  reference_ = reference;
  std::erase_if(supplied_curves_, [this](const auto& entry) {
    return std::ranges::none_of(runs_, [&](const auto& c) { return c.run.latest == entry.first; });
  });
  redraw();
}

void ComparisonCard::redraw() {
  const int picture = picture_->currentIndex();
  stack_->setCurrentIndex(picture);
  timeline_->setVisible(picture == kCurves);
  if (picture != kPatches) opponent_->hide();
  set_note({});
  if (picture == kCurves) draw_curves();
  if (picture == kPatches) draw_scatter();
  if (picture == kModels) draw_models();
  if (picture == kSettings) draw_settings();
}

void ComparisonCard::draw_curves() {
  set_title(tr("Held-out log-likelihood"));
  std::vector<ComparedRun> runs = runs_;
  for (ComparedRun& compared : runs) supply_curve(compared.run);
  Plot plot = overlaid_curves(
      runs, timeline_->currentIndex() == 0 ? Timeline::iterations : Timeline::seconds);
  curves_->set_figure(plot.series.empty() ? nullptr : make_figure(std::move(plot)));
}

void ComparisonCard::supply_curve(Run& run) {
  // Only a run that was read from a file has a checkpoint; any other has a runner to feed its
  // curve.
  if (!run.likelihood.empty() || !run.checkpoint || run.latest->iteration == 0) return;
  if (supplied_curves_.contains(run.latest)) {
    run.likelihood = supplied_curves_[run.latest];
  } else if (!supplying_.busy()) {
    // An empty entry keeps a cancelled estimate from starting again.
    supplied_curves_[run.latest] = {};
    supplying_.start(
        [run](const Progress& progress) { return curve_from_history(run, 10, progress); },
        [this, latest = run.latest](std::vector<LikelihoodPoint> curve) {
          supplied_curves_[latest] = std::move(curve);
          redraw();
        });
  }
}

void ComparisonCard::draw_scatter() {
  set_title(tr("Patch by patch"));
  QStringList names;
  std::vector<const ComparedRun*> opponents;
  for (const ComparedRun& other : runs_) {
    const ComparedRun& reference = runs_[reference_];
    if (&other == &reference || !other.comparable) continue;
    if (!other.run.evaluation || !reference.run.evaluation) continue;
    opponents.push_back(&other);
    names << to_qt(other.run.name);
  }
  offer_choices(*opponent_, names);
  opponent_->setVisible(opponents.size() > 1);
  scatter_->set_figure(opponents.empty()
                           ? nullptr
                           : make_figure(patch_scatter(runs_[reference_].run,
                                                       *opponents[opponent_->currentIndex()])));
  draw_patch();
}

void ComparisonCard::draw_patch() {
  const bool scattered = scatter_->figure() != nullptr;
  patch_->setVisible(scattered);
  patch_scores_->setVisible(scattered);
  if (!scattered) return;
  const Run& reference = runs_[reference_].run;
  if (picked_patch_ < 0 || picked_patch_ >= reference.patches->held_out.rows()) {
    patch_->set_figure(nullptr);
    patch_->set_placeholder(tr("Click a point to see its patch."));
    return patch_scores_->clear();
  }
  scatter_->set_highlighted({{Item::Kind::patch, 0, picked_patch_}});
  const Matrix patch = reference.patches->held_out.row_range(picked_patch_, 1);
  patch_->set_figure(make_figure(Mosaic{
      .tiles = patch_tiles(reference, patch), .noun = tr("Patch"), .indices = {picked_patch_}}));
  QStringList lines{tr("Patch %1, in nats:").arg(picked_patch_)};
  for (const ComparedRun& compared : runs_) {
    if (!compared.comparable || !compared.run.evaluation) continue;
    const double nats = compared.run.evaluation->evaluation.per_item.at(picked_patch_);
    lines << to_qt(fmt::format("{:.1f}  {}", nats, compared.run.name));
  }
  patch_scores_->setText(lines.join('\n'));
}

void ComparisonCard::draw_models() {
  set_title(tr("Filters and samples"));
  std::vector<std::pair<std::string, SnapshotPtr>> wanted;
  for (const ComparedRun& compared : runs_)
    wanted.emplace_back(compared.run.name, compared.run.latest);
  if (wanted == drawn_models_) return;
  const bool same_runs = wanted.size() == drawn_models_.size();
  drawn_models_ = std::move(wanted);
  if (!same_runs) {
    drawing_.cancel();
    models_->set_figure(nullptr);
  }
  if (runs_.empty()) return;
  drawing_.keep_up(
      [runs = runs_](const Progress& progress) { return side_by_side(runs, progress); },
      [this](const FigurePtr& figure) { models_->set_figure(figure); });
}

void ComparisonCard::draw_settings() {
  set_title(tr("Settings that differ"));
  if (runs_.empty()) return settings_->setRowCount(0);
  Table table = differing_settings(runs_);
  if (table.rows.empty()) set_note(tr("None."));
  if (table.headings == drawn_settings_.headings && table.rows == drawn_settings_.rows) return;
  QStringList headings;
  for (const std::string& heading : table.headings) headings << to_qt(heading);
  settings_->setColumnCount(headings.size());
  settings_->setHorizontalHeaderLabels(headings);
  settings_->setRowCount(std::ssize(table.rows));
  for (int row = 0; row < settings_->rowCount(); ++row) {
    for (int column = 0; column < settings_->columnCount(); ++column) {
      const QString text = to_qt(std::get<std::string>(table.rows[row][column]));
      auto* item = new QTableWidgetItem(text);
      item->setToolTip(tooltip(text));
      settings_->setItem(row, column, item);
    }
  }
  drawn_settings_ = std::move(table);
}

}  // namespace patchscope
