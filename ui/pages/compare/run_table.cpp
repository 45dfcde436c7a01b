#include "ui/pages/compare/run_table.h"

#include <QHeaderView>
#include <QPainter>
#include <set>

#include "core/experiment/pooling/tables.h"
#include "ui/figures/views/comparison_views.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kMostVisibleRows = 7;

/// A ring stands for a dashed line.
QIcon swatch(const QColor& colour, bool ring) {
  QPixmap pixmap(32, 32);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour, 5));
  if (!ring) painter.setBrush(colour);
  painter.drawEllipse(pixmap.rect().adjusted(7, 7, -7, -7));
  QIcon icon(pixmap);
  icon.addPixmap(pixmap, QIcon::Selected);
  return icon;
}

QString with_minus_sign(const std::string& number) { return to_qt(number).replace('-', u'−'); }

void set_cell(QTreeWidgetItem& item, int column, const QString& text) {
  item.setText(column, text.section('\n', 0, 0));
  item.setToolTip(column, text.isEmpty() ? text : tooltip(text));
}

/// What differs from the others of its set, or from all if it is alone there.
QString differences(const std::vector<Condition>& conditions,
                    const std::vector<Standing>& standings, int index) {
  const bool alone = std::ranges::count(standings, standings[index].set, &Standing::set) == 1;
  QStringList parts;
  for (const auto& [key, value] : conditions[index].varied.values) {
    bool differs = alone;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      const Settings& other = conditions[i].varied;
      if (standings[i].set != standings[index].set) continue;
      differs = differs || !other.contains(key) || other.at(key) != value;
    }
    if (differs) parts << to_qt(setting_text(key, value));
  }
  return parts.join(", ");
}

QString heading_of(const Roster& roster, const std::vector<Standing>& standings, int set) {
  if (set < 0) return RunTable::tr("Nothing to score yet");
  const auto first = std::ranges::find(standings, set, &Standing::set);
  const Run& run = roster.conditions[first - standings.begin()].runs.front();
  const QString space = first->in_pixels ? RunTable::tr("in pixel space")
                                         : RunTable::tr("in %1 dimensions").arg(first->dimension);
  return RunTable::tr("Scored on %1 held-out patches of %2, %3")
      .arg(QLocale().toString(run.patches->held_out.rows()), to_qt(data_name(run)), space);
}

void fill_member(QTreeWidgetItem& item, const Roster::Member& member, const Standing& standing,
                 LikelihoodUnit unit) {
  set_cell(item, RunTable::kName, member.name);
  set_cell(item, RunTable::kNote, member.state);
  item.setText(RunTable::kIteration,
               member.run ? QStringLiteral("%L1").arg(member.run->latest->iteration) : "");
  const Evaluation* evaluation = member.run ? member.run->current_evaluation() : nullptr;
  item.setText(RunTable::kLikelihood,
               evaluation ? with_minus_sign(likelihood_text({*member.run}, standing, unit)) : "");
  item.setToolTip(RunTable::kLikelihood, evaluation ? tooltip(to_qt(evaluation->verdict)) : "");
}

}  // namespace

RunTable::RunTable() {
  setAccessibleName(tr("Runs"));
  setHeaderLabels({tr("Run"), tr("What differs"), tr("Seeds"), tr("Iteration"),
                   tr("Log-likelihood"), tr("Gain"), tr("Note")});
  QTreeWidgetItem* heading = headerItem();
  heading->setToolTip(kLikelihood, tooltip(tr("The held-out mean, ± its deviation over seeds.")));
  heading->setToolTip(kGain, tooltip(tr("Over the reference, ± a standard error that counts both "
                                        "the held-out patches and the seeds.")));
  for (int column = kSeeds; column < kNote; ++column) {
    heading->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
  }
  header()->setStretchLastSection(false);
  for (const int column : {kName, kDiffers, kNote}) {
    header()->setSectionResizeMode(column, QHeaderView::Stretch);
  }
  setFrameShape(QFrame::NoFrame);
  setEditTriggers(NoEditTriggers);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

  connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
    unticked_.removeAll(item->data(kName, Qt::UserRole).toString());
    if (item->checkState(kName) != Qt::Checked)
      unticked_ << item->data(kName, Qt::UserRole).toString();
    emit ticks_changed();
  });
  connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
    const Place place = place_of(item);
    if (place.condition >= 0) emit chosen(place.condition, std::max(place.member, 0));
  });
  connect(this, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
    const Place place = place_of(item);
    if (place.condition < 0 || item->childCount() > 0) return;
    emit opened(place.condition, std::max(place.member, 0));
  });
  for (const auto signal : {&QTreeWidget::itemExpanded, &QTreeWidget::itemCollapsed}) {
    connect(this, signal, this, &QWidget::updateGeometry);
  }
}

void RunTable::show_roster(const Roster& roster, const std::vector<Standing>& standings,
                           LikelihoodUnit unit, int selected) {
  const QSignalBlocker quiet(this);
  assign_colours(roster);
  // As unsigned numbers, the conditions of no set come last.
  std::set<unsigned> sets;
  for (const Standing& standing : standings) sets.insert(standing.set);
  const bool has_headings = std::ranges::any_of(
      standings, [](const Standing& standing) { return standing.set > 0 || standing.in_pixels; });
  std::vector<Place> places;
  for (const int set : sets) {
    if (has_headings) places.push_back({.set = set});
    for (int condition = 0; condition < std::ssize(standings); ++condition) {
      if (standings[condition].set != set) continue;
      places.push_back({condition});
      const int members = std::ssize(roster.members[condition]);
      for (int member = 0; member < members && members > 1; ++member)
        places.push_back({condition, member});
    }
  }
  if (places != places_) rebuild(places);

  for (std::size_t i = 0; i < places_.size(); ++i) {
    const auto& [condition, member, set] = places_[i];
    if (condition < 0) {
      items_[i]->setText(kName, heading_of(roster, standings, set));
      items_[i]->setForeground(kName, palette().placeholderText());
    } else if (member < 0) {
      fill_condition(*items_[i], roster, standings, condition, unit);
      if (condition == selected && place_of(currentItem()).condition != selected)
        setCurrentItem(items_[i]);
    } else {
      fill_member(*items_[i], roster.members[condition][member], standings[condition], unit);
    }
  }
}

void RunTable::assign_colours(const Roster& roster) {
  std::erase_if(colours_, [&](const auto& entry) {
    return std::ranges::count(roster.conditions, entry.first, &Condition::name) == 0;
  });
  std::set<int> taken;
  for (const auto& [name, colour] : colours_) taken.insert(colour);
  for (int free = 0; const Condition& condition : roster.conditions) {
    while (taken.contains(free)) ++free;
    if (colours_.emplace(condition.name, free).second) ++free;
  }
}

void RunTable::rebuild(const std::vector<Place>& places) {
  QStringList unfolded;
  for (const QTreeWidgetItem* item : items_) {
    if (item->isExpanded()) unfolded << QString::number(place_of(item).condition);
  }
  clear();
  items_.clear();
  places_ = places;
  for (const Place& place : places_) {
    auto* item = place.member < 0 ? new QTreeWidgetItem(this)
                                  : new QTreeWidgetItem(topLevelItem(topLevelItemCount() - 1));
    items_.push_back(item);
    item->setSizeHint(kName, {0, row_height()});
    for (int column = kSeeds; column < kNote; ++column) {
      item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    if (place.member == 0)
      item->parent()->setExpanded(unfolded.contains(QString::number(place.condition)));
    if (place.condition >= 0) continue;
    item->setFirstColumnSpanned(true);
    item->setFlags(Qt::ItemIsEnabled);
  }
  setRootIsDecorated(std::ranges::count(places_, 0, &Place::member) > 0);
  updateGeometry();
}

void RunTable::fill_condition(QTreeWidgetItem& item, const Roster& roster,
                              const std::vector<Standing>& standings, int index,
                              LikelihoodUnit unit) {
  const Condition& condition = roster.conditions[index];
  const std::vector<Roster::Member>& members = roster.members[index];
  const QString name = to_qt(condition.name);
  const auto pending =
      std::ranges::find_if(members, [](const auto& m) { return !m.state.isEmpty(); });
  const auto failed = std::ranges::find(members, true, &Roster::Member::failed);
  const auto done = std::ranges::count(members, QString(), &Roster::Member::state);

  set_cell(item, kName, name);
  item.setData(kName, Qt::UserRole, name);
  item.setCheckState(kName, unticked_.contains(name) ? Qt::Unchecked : Qt::Checked);
  const Style style{.dark = palette().window().color().lightness() < 128};
  if (const QColor ink = style.series(colour(condition.name));
      item.data(kNote, Qt::UserRole) != ink) {
    item.setData(kNote, Qt::UserRole, ink);
    item.setIcon(kName, swatch(ink, repeats_a_colour(colour(condition.name))));
  }
  set_cell(item, kDiffers, differences(roster.conditions, standings, index));
  item.setText(kSeeds, members.size() < 2 || done == std::ssize(members)
                           ? QString::number(members.size())
                           : tr("%1 of %2").arg(done).arg(members.size()));
  item.setText(kIteration, condition.runs.empty() ? ""
                                                  : QStringLiteral("%L1").arg(
                                                        condition.runs.front().latest->iteration));
  item.setText(kLikelihood,
               with_minus_sign(likelihood_text(condition.runs, standings[index], unit)));
  item.setText(kGain, with_minus_sign(gain_text(standings[index], unit)));
  const auto worst = failed != members.end() ? failed : pending;
  set_cell(item, kNote, worst != members.end() ? worst->state : to_qt(standings[index].verdict));
}

RunTable::Place RunTable::place_of(const QTreeWidgetItem* item) const {
  const auto found = std::ranges::find(items_, item);
  return found == items_.end() ? Place{} : places_[found - items_.begin()];
}

QSize RunTable::sizeHint() const {
  const int shown = std::ranges::count_if(items_, [](const QTreeWidgetItem* item) {
    return !item->parent() || item->parent()->isExpanded();
  });
  return {QTreeWidget::sizeHint().width(),
          header()->sizeHint().height() + 2 * frameWidth() + 2 +
              std::clamp(shown, 2, kMostVisibleRows) * row_height()};
}

}  // namespace patchscope

#include "moc_run_table.cpp"
