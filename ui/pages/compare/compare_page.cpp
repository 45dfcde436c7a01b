#include "ui/pages/compare/compare_page.h"

#include "core/run/contender.h"
#include "ui/export/export_menu.h"
#include "ui/pages/compare/choices.h"
#include "ui/pages/compare/queue_dialog.h"
#include "ui/text.h"
#include "ui/widgets/job_bar.h"

namespace patchscope {
namespace {

constexpr int kComparePaceMs = 300;

bool wants_evaluation(const Document* document) {
  return document && document->has_model() && !document->run().patches->held_out.empty() &&
         !document->run().current_evaluation();
}

}  // namespace

ComparePage::ComparePage(Workspace& workspace)
    : Page(workspace, tr("Compare"),
           tr("Which model explains unseen patches best? Open, fork or queue runs, then evaluate "
              "them.")),
      table_(new RunTable(workspace)),
      pictures_(new ComparisonCard),
      reference_(new QComboBox),
      unit_(new QComboBox),
      obstacles_(hint_label()),
      notice_(new Notice),
      queue_status_(new ElidedLabel),
      queue_(workspace) {
  reference_->setObjectName("compare-reference");
  reference_->setAccessibleName(tr("Reference"));
  reference_->setToolTip(tooltip(tr("The run that gains are measured from.")));
  reference_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  reference_->setMinimumContentsLength(14);
  unit_->setAccessibleName(tr("Unit"));
  unit_->addItems({to_qt(unit_name(LikelihoodUnit::nats_per_patch)),
                   to_qt(unit_name(LikelihoodUnit::bits_per_dimension))});
  obstacles_->setObjectName("compare-obstacles");
  evaluating_.set_threads(0);
  lay_out();

  // Any run may be training, not only the current one, so the page keeps its own pace.
  connect(&pace_, &QTimer::timeout, this, &ComparePage::update_views);
  pace_.start(kComparePaceMs);
  connect(table_, &RunTable::included_changed, this, &ComparePage::update_views,
          Qt::QueuedConnection);
  connect(reference_, &QComboBox::activated, this, &ComparePage::update_views);
  connect(unit_, &QComboBox::activated, this, &ComparePage::update_views);
  connect(&queue_, &RunQueue::problem, notice_, &Notice::warn);
  connect(&queue_, &RunQueue::changed, this, &ComparePage::update_views);
  connect(&queue_, &RunQueue::drained, this, &ComparePage::evaluate_all);
}

void ComparePage::lay_out() {
  auto* actions = new QHBoxLayout;
  evaluate_ = add_button(*actions, "evaluate", tr("Evaluate"),
                         tr("Estimate each ticked run’s likelihood on all its held-out patches."));
  evaluate_->setProperty("role", "primary");
  auto* open = add_button(*actions, "open", tr("Open…"), tr("Add saved runs."));
  fork_ = add_button(*actions, "fork", tr("Fork"),
                     tr("Copy the current run as it stands, to try other settings beside it."));
  enqueue_ = add_button(*actions, "queue", tr("Queue…"),
                        tr("Train several settings or seeds, one after another."));
  actions->addWidget(queue_status_, 1);
  clear_queue_ = add_button(*actions, "clear-queue", tr("Clear queue"),
                            tr("Drop the runs that have not begun."));
  export_ = add_button(*actions, "export", tr("Export table…"), tr("As CSV, LaTeX or Markdown."));

  connect(evaluate_, &QPushButton::clicked, this, &ComparePage::evaluate_all);
  connect(open, &QPushButton::clicked, &workspace(), &Workspace::request_open);
  connect(fork_, &QPushButton::clicked, this, [this] { document().fork(); });
  connect(enqueue_, &QPushButton::clicked, this, &ComparePage::open_queue_dialog);
  connect(clear_queue_, &QPushButton::clicked, &queue_, &RunQueue::clear);
  connect(export_, &QPushButton::clicked, this,
          [this] { export_table(*this, Table(standings_.table), "likelihoods"); });

  auto* runs = new Card(tr("Runs"), table_);
  QLabel* against = hint_label(tr("Reference"));
  against->setWordWrap(false);
  runs->add_control(against);
  runs->add_control(reference_);
  runs->add_control(unit_);
  runs->body()->addWidget(obstacles_);
  runs->body()->addWidget(new JobBar(&evaluating_, tr("Evaluating")));

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  layout->addLayout(actions);
  layout->addWidget(notice_);
  layout->addWidget(runs);
  layout->addWidget(pictures_, 1);
}

QPushButton* ComparePage::add_button(QLayout& row, const QString& name, const QString& label,
                                     const QString& tip) {
  auto* button = new QPushButton(label, this);
  button->setObjectName("compare-" + name);
  button->setToolTip(tooltip(tip));
  row.addWidget(button);
  return button;
}

void ComparePage::refresh() {
  if (!document().training() || standings_.rows.empty()) update_views();
}

void ComparePage::update_views() {
  if (!isVisible() || !ready()) return;
  const std::vector<Document*> documents = table_->included();
  std::vector<ComparedRun> runs;
  QStringList names;
  for (const Document* included : documents) {
    runs.push_back({included->run(), table_->colour(included)});
    names << included->name();
  }
  offer_choices(*reference_, names);
  const int reference = std::max(reference_->currentIndex(), 0);
  update_standings(runs, reference);
  table_->show_standings(standings_.rows);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i].comparable = standings_.rows[i].obstacle.empty();
  }
  pictures_->show_runs(std::move(runs), reference);

  evaluate_->setEnabled(!evaluating_.busy() && std::ranges::any_of(documents, wants_evaluation));
  fork_->setEnabled(document().trainable());
  enqueue_->setEnabled(document().trainable());
  export_->setEnabled(!standings_.table.rows.empty());
  update_queue_status();
}

void ComparePage::update_standings(const std::vector<ComparedRun>& runs, int reference) {
  std::vector<Basis> bases;
  bases.reserve(runs.size());
  for (const ComparedRun& compared : runs) {
    bases.emplace_back(compared.run.name, compared.run.patches, compared.run.evaluation,
                       compared.run.current_evaluation());
  }
  const std::tuple basis{std::move(bases), reference, unit_->currentIndex()};
  if (std::exchange(standings_basis_, basis) == basis) return;
  standings_ = standings(runs, reference, static_cast<LikelihoodUnit>(unit_->currentIndex()));

  QStringList reasons;
  for (const Standings::Row& row : standings_.rows) {
    if (!row.obstacle.empty()) reasons << to_qt(row.obstacle);
  }
  obstacles_->setText(tr("Not ranked: %1").arg(reasons.mid(0, 3).join(' ')));
  obstacles_->setHidden(reasons.empty());
}

void ComparePage::update_queue_status() {
  QString status;
  if (const Document* active = queue_.active()) {
    status = active->training()
                 ? tr("%1% of %2")
                       .arg(QString::number(qRound(100 * active->budget_spent())), active->name())
                 : tr("Waiting for %1, which is paused").arg(active->name());
    if (queue_.waiting() > 0) status += tr("; %1 more to come").arg(queue_.waiting());
  }
  queue_status_->set_text(status);
  clear_queue_->setVisible(queue_.waiting() > 0);
}

void ComparePage::evaluate_all() {
  const std::vector<Document*> documents = table_->included();
  unevaluated_.assign(documents.begin(), documents.end());
  if (!evaluating_.busy()) evaluate_next();
  update_views();
}

void ComparePage::evaluate_next() {
  std::erase_if(unevaluated_, [](const Document* waiting) { return !wants_evaluation(waiting); });
  if (unevaluated_.empty()) return;
  const QPointer<Document> subject = unevaluated_.front();
  unevaluated_.pop_front();
  evaluating_.start(
      [run = subject->run()](const Progress& progress) {
        return run.stamped(evaluate(run, {}, progress));
      },
      [this, subject, generation = subject->generation()](const auto& evaluation) {
        if (subject && subject->generation() == generation) subject->store(evaluation);
        evaluate_next();
        update_views();
      });
}

void ComparePage::open_queue_dialog() {
  auto* dialog = new QueueDialog(document().settings(), this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this, dialog, source = QPointer(&document())] {
    if (!source) return;
    // It would halve the speed of runs that are timed against each other.
    source->pause();
    queue_.add(dialog->runs(), *source);
  });
  dialog->open();
}

}  // namespace patchscope
