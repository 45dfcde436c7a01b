#include "ui/pages/filters/filters_page.h"

#include <QStandardItemModel>
#include <algorithm>
#include <utility>

#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/figures/views/model_views.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/text.h"

namespace patchscope {

FiltersPage::FiltersPage(Workspace& workspace)
    : ExplorePage(workspace, tr("Filters"),
                  tr("What each filter looks like, and how together they cover position, "
                     "orientation and frequency. Click one to inspect it.")) {
  mosaic_card_->body()->addWidget(drawing_);
  mosaic_card_->body()->addWidget(sorting_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(make_controls());
  layout->addWidget(side_by_side(mosaic_card_, make_fits_card(), 5, 3), 1);
}

bool FiltersPage::suits(const Run& run) const { return !run.model().banks().empty(); }

QLayout* FiltersPage::make_controls() {
  bank_ = make_choice(tr("Bank"), tr("Which of the model's sets of filters to show."));
  role_ = make_role_choice();
  sort_ = make_choice(
      tr("Sort"),
      tr("Use is the fraction of patches in which a filter is more active than the "
         "rest. Tiles keep their places during training: choose again to re-sort."),
      {tr("Index"), tr("Norm"), tr("Use"), tr("Orientation"), tr("Frequency"), tr("Group")});
  connect(bank_, &QComboBox::activated, this, &FiltersPage::choose_bank);
  connect(sort_, &QComboBox::activated, this, [this] { ++sort_clicks_; });

  auto* row = new QHBoxLayout;
  row->addWidget(bank_);
  row->addSpacing(6);
  add_labelled(row, tr("View"), role_);
  add_labelled(row, tr("Sort by"), sort_);

  row->addStretch();
  return row;
}

QWidget* FiltersPage::make_fits_card() {
  plots_ = {make_view("positions", tr("Positions of the filters")),
            make_view("frequencies", tr("Orientations and frequencies")),
            make_view("frequency-bandwidths", tr("Frequency bandwidths")),
            make_view("orientation-bandwidths", tr("Orientation bandwidths"))};
  auto* grid = new QGridLayout;
  grid->addWidget(plots_[0], 0, 0, 1, 2);
  grid->addWidget(plots_[1], 1, 0, 1, 2);
  grid->addWidget(plots_[2], 2, 0);
  grid->addWidget(plots_[3], 2, 1);
  for (int row = 0; const int stretch : {5, 4, 4}) grid->setRowStretch(row++, stretch);
  for (FigureView* plot : plots_) plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  fits_card_ = new Card(tr("Gabor fits"));
  fits_card_->body()->addLayout(grid, 1);
  fits_card_->body()->addWidget(fitting_);
  return fits_card_;
}

void FiltersPage::restart() {
  ExplorePage::restart();
  bank_->clear();
  seen_ = {};
  fits_card_->set_note({});
}

void FiltersPage::outline_changed() {
  if (bank_->count() > 0) return;
  for (const FilterBank& bank : banks()) bank_->addItem(to_qt(bank.symbol + "  " + bank.title));
  choose_bank(0);
}

void FiltersPage::choose_bank(int bank) {
  bank_->setCurrentIndex(bank);
  order_.clear();
  sorted_for_.clear();

  const auto offer = [this](FilterSort sort, bool possible) {
    const auto row = static_cast<int>(sort);
    qobject_cast<QStandardItemModel*>(sort_->model())->item(row)->setEnabled(possible);
    if (!possible && sort_->currentIndex() == row) sort_->setCurrentIndex(0);
  };
  offer(FilterSort::use, kept_count(run()) > 0);
  offer(FilterSort::orientation, can_fit_gabors(run()));
  offer(FilterSort::frequency, can_fit_gabors(run()));
  offer(FilterSort::group, std::ranges::count(groupings(), bank, &Grouping::bank) > 0);
}

void FiltersPage::ask() {
  const Item selected{Item::Kind::filter, selection().bank, selection().filter};
  if (std::exchange(seen_, selected) != selected && selected.index >= 0 &&
      selected.set != bank_->currentIndex()) {
    choose_bank(selected.set);
  }
  const int bank = bank_->currentIndex();
  role_->setCurrentIndex(static_cast<int>(role(bank)));
  const FilterBank& shown = banks()[bank];
  mosaic_card_->set_title(to_qt(shown.title + " " + shown.symbol));
  mosaic_card_->set_note(
      tr("%L1 in all. %2")
          .arg(shown.vectors.rows())
          .arg(contrast_note(scene().options.contrast.value_or(Contrast::per_tile))));
  mosaic_->set_export_name(to_qt("filters-" + shown.id));
  for (FigureView* plot : plots_) plot->set_export_name(to_qt("gabors-" + shown.id));
  ask_for_order();
  follow(drawing_, mosaic_, {bank, orders_},
         [bank, order = order_](const Scene& drawn, const Progress& /*progress*/) {
           Mosaic mosaic = bank_mosaic(drawn, bank);
           mosaic.colour_bar = true;
           mosaic.order = order;
           if (!order.empty()) mosaic.columns = 0;
           return make_figure(std::move(mosaic));
         });
  ask_for_fits();
}

void FiltersPage::ask_for_order() {
  const int bank = bank_->currentIndex();
  const auto sort = static_cast<FilterSort>(sort_->currentIndex());
  int by = 0;
  if (sort == FilterSort::group) {
    by = grouping();
    while (groupings()[by].bank != bank) by = (by + 1) % static_cast<int>(groupings().size());
  }
  // Tiles that changed places at every frame could not be followed by eye.
  const Follower::Question question = {bank, role_->currentIndex(), sort_->currentIndex(), by,
                                       sort_clicks_};
  if (sorted_for_.empty()) sorting_->reset();
  if (sorted_for_ == question && (ordered_ || sorting_->busy())) return;
  sorted_for_ = question;
  ordered_ = false;
  sorting_->follow(
      document(), question,
      [=, drawn = scene()](const Progress& progress) {
        return sorted_filters(drawn, bank, sort, by, progress);
      },
      [this, bank](std::vector<int> order) {
        if (bank != bank_->currentIndex()) return;
        order_ = std::move(order);
        ordered_ = true;
        ++orders_;
        request_refresh();
      });
}

void FiltersPage::ask_for_fits() {
  fits_card_->setVisible(can_fit_gabors(run()));
  if (!can_fit_gabors(run())) return;
  const int bank = bank_->currentIndex();
  fitting_->follow(
      document(), {bank},
      [bank, drawn = scene()](const Progress& progress) { return fit_bank(drawn, bank, progress); },
      [this](const FittedBank& fitted) {
        fits_card_->set_note(fitted.tally());
        const Table fits = gabor_table(fitted);
        plots_[0]->set_figure(with_table(make_figure(position_plot(fitted)), fits));
        plots_[1]->set_figure(with_table(make_figure(polar_plot(fitted)), fits));
        plots_[2]->set_figure(make_figure(frequency_bandwidth_plot(fitted)));
        plots_[3]->set_figure(make_figure(orientation_bandwidth_plot(fitted)));
      });
}

}  // namespace patchscope
