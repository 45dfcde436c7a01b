#include "ui/pages/overview_page.h"

#include <QSettings>
#include <QToolButton>

#include "core/analysis/groups/members.h"
#include "core/models/capabilities.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/group_choice.h"
#include "ui/figures/views/learning_views.h"
#include "ui/figures/views/model_views.h"
#include "ui/pages/display_choice.h"
#include "ui/text.h"

namespace patchscope {

/// What a card shows: one of several banks or groupings.
struct ChosenPicture {
  QStringList symbols;
  QStringList titles;
  QString title;
  QString note;
  QString view_name;
  FigurePtr figure;
};

namespace {

constexpr int kOverviewSamples = 64;
/// A curve grows too slowly to be worth drawing on every frame.
constexpr int kCurveIntervalMs = 400;

template <typename Part>
ChosenPicture choice_among(const std::vector<Part>& parts, int& index, const QString& view_prefix) {
  ChosenPicture chosen;
  for (const Part& part : parts) {
    chosen.symbols << to_qt(part.symbol);
    chosen.titles << to_qt(part.title);
  }
  if (parts.empty()) return chosen;
  if (index >= std::ssize(parts)) index = 0;
  chosen.title = chosen.titles[index];
  if (parts.size() == 1) chosen.title += " " + chosen.symbols[index];
  chosen.view_name = view_prefix + to_qt(parts[index].id);
  return chosen;
}

ChosenPicture chosen_bank(const Scene& scene, int index) {
  const std::vector<FilterBank> banks = scene.model().banks();
  ChosenPicture chosen = choice_among(banks, index, "filters-");
  if (banks.empty()) return chosen;
  Mosaic mosaic = bank_mosaic(scene, index);
  chosen.note =
      QObject::tr("%L1 in all. %2").arg(mosaic.tiles.count()).arg(contrast_note(mosaic.contrast));
  mosaic.may_drop = true;
  chosen.figure = make_figure(std::move(mosaic));
  return chosen;
}

/// A large sample takes the place of the groups.
std::vector<Grouping> shown_groupings(const Model& model) {
  return model.offers<ImageModel>() ? std::vector<Grouping>() : model.groupings();
}

ChosenPicture chosen_grouping(const Scene& scene, int index) {
  const std::vector<Grouping> groupings = shown_groupings(scene.model());
  ChosenPicture chosen = choice_among(groupings, index, "groups-");
  if (groupings.empty()) return chosen;
  chosen.note = to_qt(groupings[index].meaning);
  if (!has_partners(groupings[index])) {
    chosen.figure = message_figure(
        QObject::tr("No two filters are tied together yet. Groups form once the filters settle."));
    return chosen;
  }
  GroupColumns columns = group_columns(scene, index);
  columns.may_drop = true;
  chosen.figure = make_figure(std::move(columns));
  return chosen;
}

/// As rich text.
QString key_to(const Scene& scene) {
  QStringList symbols;
  const auto add = [&](const std::string& symbol, const std::string& meaning) {
    QString text = to_qt(meaning);
    text.replace(0, 1, text.left(1).toLower());
    symbols << "<b>" + to_qt(symbol).toHtmlEscaped() + "</b>&nbsp;" + text.toHtmlEscaped();
  };
  const Model& model = scene.model();
  const std::vector<Grouping> groupings = shown_groupings(model);
  for (const FilterBank& bank : model.banks()) add(bank.symbol, bank.title);
  for (const Grouping& grouping : groupings) add(grouping.symbol, grouping.title);
  if (model.offers<Encoder>()) {
    for (const LatentBlock& block : model.as<Encoder>().latents()) add(block.symbol, block.meaning);
  }
  QString key = symbols.join("; ") + ". ";
  if (!groupings.empty() && scene.options.equal_contrast) {
    key += QObject::tr(
        "<b>Bars</b> give a member’s weight in its group, orange if positive and blue if "
        "negative. ");
  }
  if (!model.offers<Scorer>()) return key;
  return key + QObject::tr(
                   "<b>Nats</b> measure log-likelihood: one nat more makes a patch 2.7 times as "
                   "probable.");
}

void show_chosen(const ChosenPicture& chosen, Card& card, Segments& segments, FigureView& view) {
  card.setVisible(chosen.figure != nullptr);
  card.set_title(chosen.title);
  card.set_note(chosen.note);
  segments.set_labels(chosen.symbols, chosen.titles);
  view.set_export_name(chosen.view_name);
  view.set_figure(chosen.figure);
}

}  // namespace

struct OverviewPage::Pictures {
  ChosenPicture bank;
  ChosenPicture grouping;
  QString key;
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
      samples_card_(new Card(tr("Samples beside data"), samples_)),
      curve_card_(new Card(tr("Progress"), curve_)),
      texture_(new GrowingSample("overview-texture")),
      bank_(new Segments(tr("Bank"))),
      grouping_(new Segments(tr("Grouping"))),
      key_(hint_label()),
      measure_(new QComboBox),
      picturing_(new Follower(tr("Drawing"), 0.15)),
      sampling_(new Follower(tr("Drawing samples"), 0.08)) {
  measure_->setAccessibleName(tr("Curve"));
  measure_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  filters_card_->add_control(bank_);

  groups_card_->add_control(grouping_);
  curve_card_->add_control(measure_);
  samples_->set_placeholder(tr("Drawing samples…"));
  samples_card_->body()->addWidget(sampling_);
  filters_card_->body()->addWidget(picturing_);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  auto* rows = new QVBoxLayout;
  const auto add_row = [rows](Card* left, Card* right, int stretch) {
    auto* row = new QHBoxLayout;
    for (Card* card : {left, right})
      card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    row->addWidget(left, 9);
    row->addWidget(right, 11);
    rows->addLayout(row, stretch);
  };
  add_row(filters_card_, groups_card_, 8);
  add_row(samples_card_, curve_card_, 6);
  auto* cards = new QHBoxLayout;
  cards->addWidget(texture_, 3);
  cards->addLayout(rows, 2);
  layout->addLayout(cards, 1);
  texture_->hide();
  layout->addLayout(make_key());

  connect(bank_, &QTabBar::currentChanged, this, &OverviewPage::request_refresh);
  connect(grouping_, &QTabBar::currentChanged, this, &OverviewPage::request_refresh);
  connect(&DisplayChoice::of(workspace), &DisplayChoice::changed, this, [this] {
    picturing_->reset();
    sampling_->reset();
    request_refresh();
  });
  connect(measure_, &QComboBox::activated, this, &OverviewPage::refresh_curve);
  curve_timer_.setSingleShot(true);
  connect(&curve_timer_, &QTimer::timeout, this, &OverviewPage::refresh_curve);
}

QLayout* OverviewPage::make_key() {
  key_->setObjectName("overview-key");
  key_->setTextFormat(Qt::RichText);
  auto* toggle = new QToolButton;
  toggle->setProperty("role", "heading");
  toggle->setCheckable(true);
  toggle->setChecked(QSettings().value("folds/Key", true).toBool());
  const auto show_key = [this, toggle](bool open) {
    toggle->setText((open ? "▾ " : "▸ ") + tr("Key"));
    key_->setHidden(!open);
  };
  connect(toggle, &QToolButton::toggled, this, [show_key](bool open) {
    QSettings().setValue("folds/Key", open);
    show_key(open);
  });
  key_->setParent(this);
  show_key(toggle->isChecked());
  auto* row = new QHBoxLayout;
  row->addWidget(toggle, 0, Qt::AlignTop | Qt::AlignLeft);
  row->addWidget(key_, 1);
  return row;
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
    if (item && view != samples_) emit workspace().request_page(tr("Inspector"));
  });
  connect(view, &FigureView::activated, this, [this, view] {
    if (view == filters_) emit workspace().request_page(tr("Filters"));
    if (view == groups_) emit workspace().request_page(tr("Groups"));
    if (view == samples_) emit workspace().request_page(tr("Patch"));
  });
  return view;
}

/// A large sample takes the left of the page, and the filters and the curve stand beside it.
void OverviewPage::arrange(bool whole_images) {
  texture_->setVisible(whole_images);
  samples_card_->setVisible(!whole_images);
}

void OverviewPage::restart() {
  texture_->reset();
  arrange(model()->offers<ImageModel>());
  picturing_->reset();
  sampling_->reset();
  estimating_.cancel();
  estimated_.clear();
  estimated_for_ = nullptr;
  for (FigureView* view : {filters_, groups_, samples_}) view->set_figure(nullptr);
  measure_->clear();
  refresh_curve();
}

void OverviewPage::refresh() {
  refresh_pictures();
  refresh_samples();
  estimate_missing_curve();
  if (!document().training() || document().rewound()) {
    curve_timer_.start(0);
  } else if (!curve_timer_.isActive()) {
    curve_timer_.start(kCurveIntervalMs);
  }
}

void OverviewPage::refresh_pictures() {
  const Scene scene = shown_scene(workspace());
  const int bank = std::max(bank_->currentIndex(), 0);
  const int grouping = std::max(grouping_->currentIndex(), 0);
  Follower::Question question = all_stars(run());
  question.insert(question.end(), {bank, grouping});
  picturing_->follow(
      document(), question,
      [scene, bank, grouping](const Progress&) {
        return Pictures{chosen_bank(scene, bank), chosen_grouping(scene, grouping), key_to(scene)};
      },
      [this](const Pictures& pictures) { show_pictures(pictures); });
}

void OverviewPage::show_pictures(const Pictures& pictures) {
  show_chosen(pictures.bank, *filters_card_, *bank_, *filters_);
  show_chosen(pictures.grouping, *groups_card_, *grouping_, *groups_);
  key_->setText(pictures.key);
}

void OverviewPage::refresh_samples() {
  const Scene scene = shown_scene(workspace());
  if (scene.model().offers<ImageModel>()) return texture_->follow(scene, document().training());
  samples_card_->set_note(contrast_note(patch_contrast(scene)));
  sampling_->follow(
      document(), {},
      [scene](const Progress& progress) {
        return samples_beside_data(scene, scene.model().sample(kOverviewSamples, 0, progress));
      },
      [this](const FigurePtr& figure) { samples_->set_figure(figure); });
}

void OverviewPage::refresh_curve() {
  if (!ready()) return;
  const std::vector<Curve>& curves = run().curves;
  const int likelihoods = run().model().offers<Scorer>() ? 1 : 0;
  if (measure_->count() != std::ssize(curves) + likelihoods) {
    const int chosen = measure_->currentIndex();
    measure_->clear();
    if (likelihoods > 0) measure_->addItem(tr("Log-likelihood"));
    for (const Curve& curve : curves) measure_->addItem(to_qt(curve.title));
    if (chosen > 0 && chosen < measure_->count()) measure_->setCurrentIndex(chosen);
    measure_->setHidden(curves.empty());
  }
  if (measure_->count() == 0) {
    curve_card_->set_note({});
    curve_->set_placeholder(tr("The samples are measured once training begins."));
    curve_->set_figure(nullptr);
    return;
  }
  Scene scene{run(), document().shown()};
  if (scene.run.likelihood.empty()) scene.run.likelihood = estimated_;
  const int measure = measure_->currentIndex() - likelihoods;
  curve_->set_export_name(measure < 0 ? "likelihood" : "curve-" + to_qt(curves[measure].id));
  Plot plot = measure < 0 ? likelihood_plot(scene) : measure_plot(scene, curves[measure]);
  // The card is short, so its header takes over what it can.
  if (measure < 0 && scene.run.likelihood.empty()) {
    curve_card_->set_note({});
    curve_->set_placeholder(run().patches->held_out.empty()
                                ? tr("This file holds no data to score.")
                                : tr("Estimating the held-out likelihood…"));
    curve_->set_figure(nullptr);
    return;
  }
  curve_card_->set_note(std::exchange(plot.note, {}));
  if (measure < 0) plot.y.label = tr("Nats per patch");
  curve_->set_figure(make_figure(std::move(plot)));
}

void OverviewPage::estimate_missing_curve() {
  const bool missing = run().model().offers<Scorer>() && run().likelihood.empty() &&
                       !run().patches->held_out.empty() && !document().training_data();
  if (!missing || std::exchange(estimated_for_, run().latest) == run().latest) return;
  estimating_.keep_up(
      [scene = Scene{run()}](const Progress& progress) {
        return with_likelihood_curve(scene, progress).run.likelihood;
      },
      [this](std::vector<LikelihoodPoint> points) {
        estimated_ = std::move(points);
        request_refresh();
      });
}

void OverviewPage::show_selection() {
  const Selection& picked = selection();
  const Item filter{Item::Kind::filter, picked.bank, picked.filter};
  filters_->set_highlighted({filter});
  groups_->set_highlighted({{Item::Kind::group, picked.grouping, picked.group}, filter});
  samples_->set_highlighted({{Item::Kind::patch, 0, picked.patch}});
}

}  // namespace patchscope
