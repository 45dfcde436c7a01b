#include "ui/pages/compare/run_table.h"

#include <QHeaderView>
#include <QPainter>

#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

enum Column { kName, kIteration, kRank, kLikelihood, kGain, kEstimatorError, kNote };

constexpr int kMostVisibleRuns = 8;

QIcon swatch(const QColor& colour) {
  QPixmap pixmap(32, 32);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawEllipse(pixmap.rect().adjusted(4, 4, -4, -4));
  QIcon icon(pixmap);
  icon.addPixmap(pixmap, QIcon::Selected);
  return icon;
}

QString with_minus_sign(const std::string& number) { return to_qt(number).replace('-', u'−'); }

QString run_note(const Document& document, const Standings::Row& row) {
  if (!document.has_model()) {
    return document.training() ? RunTable::tr("Loading") : RunTable::tr("Not started");
  }
  const Run& run = document.run();
  if (run.evaluation && !run.current_evaluation()) {
    return RunTable::tr("Evaluated at iteration %L1").arg(run.evaluation->iteration);
  }
  if (document.training()) return RunTable::tr("Training");
  if (!row.obstacle.empty()) return RunTable::tr("Not ranked");
  return run.evaluation ? to_qt(row.note) : RunTable::tr("Not evaluated");
}

}  // namespace

RunTable::RunTable(Workspace& workspace) : workspace_(workspace) {
  setAccessibleName(tr("Runs"));
  setHeaderLabels({tr("Run"), tr("Iteration"), tr("Rank"), tr("Log-likelihood"), tr("Paired gain"),
                   tr("Estimator"), "  " + tr("Note")});
  QTreeWidgetItem* heading = headerItem();
  heading->setToolTip(kLikelihood, tooltip(tr("The held-out mean, ± its error over patches.")));
  heading->setToolTip(kGain, tooltip(tr("The mean gain over the reference, patch by patch. What "
                                        "the models share cancels, so its error is far smaller.")));
  heading->setToolTip(kEstimatorError, tooltip(tr("The annealing’s own error; 0 if exact.")));
  for (int column = kIteration; column < kNote; ++column) {
    heading->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
  }
  setColumnWidth(kName, 190);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setFrameShape(QFrame::NoFrame);
  setEditTriggers(NoEditTriggers);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

  connect(&workspace, &Workspace::documents_changed, this, &RunTable::follow_workspace);
  connect(&workspace, &Workspace::current_changed, this, &RunTable::follow_workspace);
  connect(this, &QTreeWidget::itemChanged, this, &RunTable::edited);
  connect(this, &QTreeWidget::itemDoubleClicked, this,
          [this](auto* item) { editItem(item, kName); });
  connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
    Document* chosen = document_of(item);
    if (chosen && chosen->has_model()) workspace_.set_current(chosen);
  });
  follow_workspace();
}

std::vector<Document*> RunTable::included() const {
  std::vector<Document*> documents = workspace_.documents();
  std::erase_if(documents, [this](const Document* document) {
    const auto entry = entries_.find(document);
    return !document->has_model() || entry == entries_.end() ||
           entry->second.item->checkState(kName) != Qt::Checked;
  });
  return documents;
}

int RunTable::colour(const Document* document) const { return entries_.at(document).colour; }

void RunTable::follow_workspace() {
  const QSignalBlocker quiet(this);
  const std::vector<Document*>& open = workspace_.documents();
  std::erase_if(entries_, [&](const auto& entry) {
    const bool closed = std::ranges::find(open, entry.first) == open.end();
    if (closed) delete entry.second.item;
    return closed;
  });
  for (const Document* document : open) {
    if (entries_.contains(document)) continue;
    int colour = 0;
    const auto colour_of = [](const auto& entry) { return entry.second.colour; };
    while (std::ranges::count(entries_, colour, colour_of) > 0) ++colour;
    auto* item = new QTreeWidgetItem(this, {document->name()});
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(kName, Qt::Checked);
    for (int column = kIteration; column < kNote; ++column) {
      item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    entries_.emplace(document, Entry{item, colour});
  }
  if (workspace_.current()) setCurrentItem(entries_.at(workspace_.current()).item);
  updateGeometry();
}

void RunTable::show_standings(const std::vector<Standings::Row>& rows) {
  const QSignalBlocker quiet(this);
  const std::vector<Document*> ranked = included();
  const Style style{.dark = palette().window().color().lightness() < 128};
  for (const auto& [document, entry] : entries_) {
    const auto index = std::ranges::find(ranked, document) - ranked.begin();
    const Standings::Row row = index < std::ssize(rows) ? rows[index] : Standings::Row{};
    QTreeWidgetItem* item = entry.item;
    item->setText(kName, document->name());
    if (const QColor colour = style.series(entry.colour);
        item->data(kName, Qt::UserRole) != colour) {
      item->setData(kName, Qt::UserRole, colour);
      item->setIcon(kName, swatch(colour));
      updateGeometry();
    }
    item->setText(kRank, to_qt(row.rank));
    item->setText(kLikelihood, with_minus_sign(row.likelihood));
    item->setText(kGain, with_minus_sign(row.gain));
    item->setText(kEstimatorError, to_qt(row.estimator_error));
    item->setText(kNote, "  " + run_note(*document, row));
    if (!document->has_model()) continue;
    const Run& run = document->run();
    item->setText(kIteration, QStringLiteral("%L1").arg(run.latest->iteration));
    item->setToolTip(kName, tooltip(document->name() + "\n" + to_qt(run.model().summary().title)));
    item->setToolTip(kNote,
                     run.evaluation ? tooltip(to_qt(run.evaluation->evaluation.verdict)) : "");
  }
}

void RunTable::edited(QTreeWidgetItem* item) {
  Document* document = document_of(item);
  const QString name = item->text(kName).trimmed();
  if (document && !name.isEmpty() && name != document->name()) document->rename(name);
  emit included_changed();
}

Document* RunTable::document_of(const QTreeWidgetItem* item) const {
  for (Document* document : workspace_.documents()) {
    const auto entry = entries_.find(document);
    if (entry != entries_.end() && entry->second.item == item) return document;
  }
  return nullptr;
}

QSize RunTable::sizeHint() const {
  const int rows = std::clamp(topLevelItemCount(), 2, kMostVisibleRuns);
  const int row_height = std::max(sizeHintForRow(0), fontMetrics().height());
  return {QTreeWidget::sizeHint().width(),
          header()->sizeHint().height() + rows * row_height + 2 * frameWidth() + 2};
}

}  // namespace patchscope

#include "moc_run_table.cpp"
