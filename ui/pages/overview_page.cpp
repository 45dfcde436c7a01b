#include "ui/pages/overview_page.h"

#include "ui/figures/views/learning_views.h"
#include "ui/figures/views/model_views.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kOverviewSamples = 64;
/// A curve grows too slowly to be worth drawing on every frame.
constexpr int kCurveIntervalMs = 400;

/// What a card shows: one of several banks or groupings.
struct Chosen {
  QStringList symbols;
  QStringList titles;
  QString title;
  QString note;
  QString view_name;
  FigurePtr figure;
};

template <typename Part>
Chosen choice_among(const std::vector<Part>& parts, int& index, const QString& view_prefix) {
  Chosen chosen;
  for (const Part& part : parts) {
    chosen.symbols << to_qt(part.symbol);
    chosen.titles << to_qt(part.title);
  }
  if (parts.empty()) return chosen;
  if (index < 0 || index >= std::ssize(parts)) index = 0;
  chosen.title = chosen.titles[index];
  if (parts.size() == 1) chosen.title += " " + chosen.symbols[index];
  chosen.view_name = view_prefix + to_qt(parts[index].id);
  return chosen;
}

Chosen chosen_bank(const Scene& scene, int index) {
  const std::vector<FilterBank> banks = scene.model().banks();
  Chosen chosen = choice_among(banks, index, "filters-");
  if (banks.empty()) return chosen;
  chosen.note = (banks[index].role == BankRole::basis ? QObject::tr("%L1, as patterns of pixels")
                                                      : QObject::tr("%L1, as weights on pixels"))
                    .arg(banks[index].vectors.rows());
  chosen.figure = make_figure(bank_mosaic(scene, index));
  return chosen;
}

Chosen chosen_grouping(const Scene& scene, int index) {
  const std::vector<Grouping> groupings = scene.model().groupings();
  Chosen chosen = choice_among(groupings, index, "groups-");
  if (groupings.empty()) return chosen;
  chosen.note = to_qt(groupings[index].meaning);
  GroupColumns columns = group_columns(scene, index);
  columns.may_drop = true;
  chosen.figure = make_figure(std::move(columns));
  return chosen;
}

void show_chosen(const Chosen& chosen, Card& card, Segments& segments, FigureView& view) {
  card.setVisible(chosen.figure != nullptr);
  card.set_title(chosen.title);
  card.set_note(chosen.note);
  segments.set_labels(chosen.symbols, chosen.titles);
  view.set_export_name(chosen.view_name);
  view.set_figure(chosen.figure);
}

}  // namespace

struct OverviewPage::Pictures {
  Chosen bank;
  Chosen grouping;
};

OverviewPage::OverviewPage(Workspace& workspace)
    : Page(workspace, tr("Overview"),
           tr("What the model has learned so far. Click a filter or a group to inspect it.")),
      filters_(make_view("filters")),
      groups_(make_view("groups")),
      samples_(make_view("samples-and-data")),
      curve_(make_view("curve")),
      filters_card_(new Card(tr("Filters"), filters_)),
      groups_card_(new Card(tr("Groups"), groups_)),
      curve_card_(new Card(tr("Progress"), curve_)),
      bank_(new Segments(tr("Bank"))),
      grouping_(new Segments(tr("Grouping"))),
      equal_contrast_(new QCheckBox(tr("Equal"))),
      measure_(new QComboBox) {
  equal_contrast_->setToolTip(
      tooltip(tr("Show every member at full contrast, over a bar for its weight. Otherwise members "
                 "fade with their weights, as in the papers.")));
  equal_contrast_->setChecked(true);
  measure_->setAccessibleName(tr("Curve"));
  measure_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  filters_card_->add_control(bank_);
  groups_card_->add_control(equal_contrast_);
  groups_card_->add_control(grouping_);
  curve_card_->add_control(measure_);
  samples_->set_placeholder(tr("Drawing samples…"));
  auto* samples_card = new Card(tr("Samples beside data"), samples_);
  connect(sampling_.job(), &Job::failed, samples_, [this](const QString& message) {
    samples_->set_figure(nullptr);
    samples_->set_placeholder(message);
  });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  const auto add_row = [layout](Card* left, Card* right, int stretch) {
    auto* row = new QHBoxLayout;
    for (Card* card : {left, right})
      card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    row->addWidget(left, 9);
    row->addWidget(right, 11);
    layout->addLayout(row, stretch);
  };
  add_row(filters_card_, groups_card_, 8);
  add_row(samples_card, curve_card_, 5);

  const auto redraw = [this] {
    picturing_.invalidate();
    request_refresh();
  };
  connect(bank_, &QTabBar::currentChanged, this, redraw);
  connect(grouping_, &QTabBar::currentChanged, this, redraw);
  connect(equal_contrast_, &QCheckBox::toggled, this, redraw);
  connect(measure_, &QComboBox::activated, this, &OverviewPage::refresh_curve);
  curve_timer_.setSingleShot(true);
  connect(&curve_timer_, &QTimer::timeout, this, &OverviewPage::refresh_curve);
}

FigureView* OverviewPage::make_view(const QString& name) {
  auto* view = new FigureView;
  view->setObjectName("overview-" + name);
  view->set_export_name(name);
  connect(view, &FigureView::picked, this, [this, view](const Hit& hit) {
    const Item item = view == groups_ && hit.group ? hit.group : hit.item;
    if (item.kind == Item::Kind::filter) workspace().select_filter(item.set, item.index);
    if (item.kind == Item::Kind::group) workspace().select_group(item.set, item.index);
    if (item.kind == Item::Kind::patch) workspace().select_patch(item.index);
  });
  connect(view, &FigureView::activated, this, [this, view] {
    if (view == filters_) emit workspace().request_page(tr("Filters"));
    if (view == groups_) emit workspace().request_page(tr("Groups"));
    if (view == samples_) emit workspace().request_page(tr("Patch"));
  });
  return view;
}

void OverviewPage::restart() {
  picturing_.invalidate();
  sampling_.invalidate();
  for (FigureView* view : {filters_, groups_, samples_}) {
    view->set_figure(nullptr);
    view->zoom_to_fit();
  }
  samples_->set_placeholder(tr("Drawing samples…"));
  measure_->clear();
  refresh_curve();
}

void OverviewPage::refresh() {
  refresh_pictures();
  refresh_samples();
  if (!document().training() || document().rewound()) {
    curve_timer_.start(0);
  } else if (!curve_timer_.isActive()) {
    curve_timer_.start(kCurveIntervalMs);
  }
}

void OverviewPage::refresh_pictures() {
  Scene scene{run(), document().shown()};
  scene.options.equal_contrast = equal_contrast_->isChecked();
  picturing_.update(
      document(),
      [scene, bank = bank_->currentIndex(), grouping = grouping_->currentIndex()](const Progress&) {
        return Pictures{chosen_bank(scene, bank), chosen_grouping(scene, grouping)};
      },
      [this](const Pictures& pictures) { show_pictures(pictures); });
}

void OverviewPage::show_pictures(const Pictures& pictures) {
  show_chosen(pictures.bank, *filters_card_, *bank_, *filters_);
  show_chosen(pictures.grouping, *groups_card_, *grouping_, *groups_);
}

void OverviewPage::refresh_samples() {
  sampling_.update(
      document(),
      [scene = Scene{run(), document().shown()}](const Progress& progress) {
        return samples_beside_data(scene, scene.model().sample(kOverviewSamples, 0, progress));
      },
      [this](const FigurePtr& figure) { samples_->set_figure(figure); });
}

void OverviewPage::refresh_curve() {
  if (!ready()) return;
  const std::vector<Curve>& curves = run().curves;
  if (measure_->count() != std::ssize(curves) + 1) {
    const int chosen = measure_->currentIndex();
    measure_->clear();
    measure_->addItem(tr("Log-likelihood"));
    for (const Curve& curve : curves) measure_->addItem(to_qt(curve.title));
    if (chosen > 0 && chosen < measure_->count()) measure_->setCurrentIndex(chosen);
    measure_->setHidden(curves.empty());
  }
  const Scene scene{run(), document().shown()};
  const int measure = measure_->currentIndex() - 1;
  curve_->set_export_name(measure < 0 ? "likelihood" : "curve-" + to_qt(curves[measure].id));
  curve_->set_figure(
      make_figure(measure < 0 ? likelihood_plot(scene) : measure_plot(scene, curves[measure])));
}

void OverviewPage::show_selection() {
  const Selection& picked = selection();
  const Item filter{Item::Kind::filter, picked.bank, picked.filter};
  filters_->set_highlighted({filter});
  groups_->set_highlighted({{Item::Kind::group, picked.grouping, picked.group}, filter});
  samples_->set_highlighted({{Item::Kind::patch, 0, picked.patch}});
}

}  // namespace patchscope
