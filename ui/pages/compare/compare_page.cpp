#include "ui/pages/compare/compare_page.h"

#include <QAbstractItemView>
#include <QMenu>

#include "core/experiment/pooling/scores.h"
#include "core/experiment/pooling/tables.h"
#include "core/run/applied.h"
#include "core/run/contender.h"
#include "ui/pages/compare/choices.h"
#include "ui/pages/compare/queue_dialog.h"
#include "ui/pages/compare/study_bar.h"
#include "ui/state/open_study.h"
#include "ui/text.h"
#include "ui/widgets/job_bar.h"

namespace patchscope {
namespace {

constexpr int kComparePaceMs = 300;
enum Scope { kOpenRuns, kStudy };

bool wants_measuring(const Document* document) {
  return document && document->has_model() && !document->run().patches->held_out.empty() &&
         (wants_evaluation(document->run()) || !has_coherence(document->run()));
}

int index_of(const std::vector<Condition>& conditions, const std::string& name) {
  const auto found = std::ranges::find(conditions, name, &Condition::name);
  return found == conditions.end() || found->runs.empty() ? -1 : found - conditions.begin();
}

}  // namespace

ComparePage::ComparePage(Workspace& workspace)
    : Page(workspace, tr("Compare"),
           tr("Which model explains unseen patches best, and do runs learn the same things? Runs "
              "that differ only in their seed are pooled.")),
      scope_(new Segments(tr("Which runs"))),
      table_(new RunTable),
      pictures_(new ComparisonCard),
      reference_(new QComboBox),
      unit_(new QComboBox),
      study_bar_(new StudyBar(workspace)),
      notice_(new Notice) {
  scope_->setObjectName("compare-scope");
  reference_->setObjectName("compare-reference");
  reference_->setAccessibleName(tr("Reference"));
  reference_->setToolTip(tooltip(tr("What gains are measured from, and pictures are matched to.")));
  reference_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  reference_->setMinimumContentsLength(14);
  unit_->setAccessibleName(tr("Unit"));
  unit_->addItems({to_qt(unit_name(LikelihoodUnit::nats_per_patch)),
                   to_qt(unit_name(LikelihoodUnit::bits_per_dimension))});
  evaluating_.set_threads(0);

  auto* runs = new Card(tr("Runs"), table_);
  QLabel* against = hint_label(tr("Reference"));
  against->setWordWrap(false);
  for (QWidget* control : std::initializer_list<QWidget*>{scope_, against, reference_, unit_}) {
    runs->add_control(control);
  }
  runs->body()->addWidget(study_bar_);
  runs->body()->addWidget(new JobBar(&evaluating_, tr("Evaluating")));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(8);
  layout->addLayout(make_actions());
  layout->addWidget(notice_);
  layout->addWidget(runs);
  layout->addWidget(pictures_, 1);

  // Any run may be training, not only the current one, so the page keeps its own pace.
  connect(&pace_, &QTimer::timeout, this, [this] {
    if (!shows_study()) update_views();
  });
  pace_.start(kComparePaceMs);
  connect(table_, &RunTable::ticks_changed, this, &ComparePage::update_views, Qt::QueuedConnection);
  connect(table_, &RunTable::chosen, this, [this](int condition, int member) {
    clicked_ = roster_.conditions[condition].name;
    Document* document = roster_.members[condition][member].document;
    if (document && document->has_model()) this->workspace().set_current(document);
    request_refresh();
  });
  connect(table_, &RunTable::opened, this, [this](int condition, int index) {
    const Roster::Member& member = roster_.members[condition][index];
    if (member.run && !member.file.empty()) emit this->workspace().request_run(member.file);
  });
  connect(reference_, &QComboBox::activated, this, [this] {
    chosen_reference_ = reference_->currentText().toStdString();
    update_views();
  });
  connect(unit_, &QComboBox::activated, this, &ComparePage::update_views);
  connect(scope_, &QTabBar::currentChanged, this, &ComparePage::update_views);
  connect(&workspace, &Workspace::study_changed, this, &ComparePage::follow_study);
  connect(&workspace, &Workspace::comparison_restored, this, &ComparePage::restore_choices);
  follow_study();
}

QLayout* ComparePage::make_actions() {
  auto* row = new QHBoxLayout;
  evaluate_ = add_button(*row, "evaluate", tr("Evaluate"),
                         tr("Measure each ticked run’s held-out likelihood, and its groups."));
  evaluate_->setProperty("role", "primary");
  enqueue_ = add_button(*row, "queue", tr("Queue…"),
                        tr("Make a study: train several settings, each with several seeds."));
  other_images_ =
      add_button(*row, "other-images", tr("Other Images…"),
                 tr("Make a study of this model on its own images and on another folder."));
  fork_ = add_button(*row, "fork", tr("Fork"),
                     tr("Copy the current run at the moment shown, to try other settings on it."));
  auto* open = new QMenu(this);
  open->addAction(tr("Runs…"), &workspace(), &Workspace::request_open);
  open->addAction(tr("A Study…"), &workspace(), &Workspace::request_open_study);
  add_button(*row, "open", tr("Open"), tr("Add saved runs, or follow a study."))->setMenu(open);
  row->addStretch();
  add_button(*row, "export", tr("Export Table"), tr("As numbers, or as a table for a paper."))
      ->setMenu(make_export_menu());

  connect(evaluate_, &QPushButton::clicked, this, [this] {
    const std::vector<Document*> documents = unmeasured_documents();
    unevaluated_.assign(documents.begin(), documents.end());
    evaluate_next();
    update_views();
  });
  connect(fork_, &QPushButton::clicked, this, [this] {
    document().fork();
    scope_->setCurrentIndex(kOpenRuns);
  });
  connect(enqueue_, &QPushButton::clicked, this, [this] { open_queue_dialog({}); });
  connect(other_images_, &QPushButton::clicked, this, [this] {
    if (const PathList folder = ask_for_data_folder(*this); !folder.empty())
      open_queue_dialog(folder);
  });
  return row;
}

QPushButton* ComparePage::add_button(QLayout& row, const QString& name, const QString& label,
                                     const QString& tip) {
  auto* button = new QPushButton(label, this);
  button->setObjectName("compare-" + name);
  button->setToolTip(tooltip(tip));
  row.addWidget(button);
  return button;
}

QMenu* ComparePage::make_export_menu() {
  auto* menu = new QMenu(this);
  const auto add = [this, menu](const QString& label, const QString& name, const QString& suffix,
                                const std::function<Table()>& table) {
    menu->addAction(label, this,
                    [=, this] {
                      const std::filesystem::path file =
                          ask_where_to_save(*this, tr("Export"), name, suffix);
                      try {
                        if (!file.empty()) write_table(file, table());
                      } catch (const InputError& error) {
                        notice_->warn(to_qt(error.what()));
                        notice_->offer(tr("Dismiss"), nullptr);
                      }
                    })
        ->setObjectName("export-" + name + "-" + suffix);
  };
  const auto as_text = [this] {
    return condition_text(roster_.conditions, standings_,
                          static_cast<LikelihoodUnit>(unit_->currentIndex()));
  };
  add(tr("Conditions as CSV…"), "conditions", "csv",
      [this] { return condition_numbers(roster_.conditions, standings_); });
  add(tr("Every Run as CSV…"), "runs", "csv", [this] { return run_numbers(roster_.conditions); });
  add(tr("LaTeX…"), "conditions", "tex", as_text);
  add(tr("Markdown…"), "conditions", "md", as_text);
  return menu;
}

void ComparePage::follow_study() {
  OpenStudy* study = workspace().study();
  if (study && study == followed_study_) return update_views();
  followed_study_ = study;
  notice_->clear();
  scope_->set_labels(study ? QStringList{tr("Open runs"), study->name().replace('&', "&&")}
                           : QStringList{tr("Open runs")});
  if (study) {
    scope_->setCurrentIndex(kStudy);
    connect(study, &OpenStudy::remark, notice_, [this](const QString& remark) {
      notice_->inform(remark.section('\n', -3));
      notice_->offer(tr("Dismiss"), nullptr);
    });
  }
  request_refresh();
}

bool ComparePage::shows_study() const {
  return workspace().study() && scope_->currentIndex() == kStudy;
}

void ComparePage::refresh() {
  if (!document().training() || roster_.conditions.empty()) update_views();
}

void ComparePage::update_views() {
  if (!isVisible() || !ready()) return;
  roster_ = shows_study() ? roster_of(*workspace().study()) : roster_of(workspace().documents());
  const std::pair basis{Fingerprint(roster_.conditions),
                        index_of(roster_.conditions, chosen_reference_)};
  if (std::exchange(standings_basis_, basis) != basis) {
    standings_ = standings(roster_.conditions, basis.second);
  }
  table_->show_roster(roster_, standings_, static_cast<LikelihoodUnit>(unit_->currentIndex()),
                      selected_condition());
  const int reference = reference_condition();
  Choices names;
  for (const Condition& condition : roster_.conditions) {
    if (!condition.runs.empty()) names << Choice{to_qt(condition.name), {}};
  }
  offer(*reference_, names);
  if (reference >= 0 && !reference_->view()->isVisible()) {
    reference_->setCurrentText(to_qt(roster_.conditions[reference].name));
  }
  update_pictures(reference);
  keep_choices();

  const bool can_queue =
      document().trainable() && !(workspace().study() && workspace().study()->working());
  study_bar_->setVisible(shows_study());
  // A study names its conditions by what differs.
  table_->setColumnHidden(RunTable::kDiffers, shows_study());
  evaluate_->setEnabled(!evaluating_.busy() && !unmeasured_documents().empty());
  fork_->setEnabled(document().trainable());
  enqueue_->setEnabled(can_queue);
  other_images_->setEnabled(can_queue && !run().truth);
}

int ComparePage::selected_condition() const {
  const auto is_current = [this](const Roster::Member& member) {
    return member.document == &document();
  };
  for (int i = 0; i < std::ssize(roster_.members); ++i) {
    if (std::ranges::any_of(roster_.members[i], is_current)) return i;
  }
  const auto clicked = std::ranges::find(roster_.conditions, clicked_, &Condition::name);
  return clicked == roster_.conditions.end() ? -1 : clicked - roster_.conditions.begin();
}

// The pictures follow the set that the user is working in, whatever else is open.
int ComparePage::reference_condition() const {
  const int selected = selected_condition();
  const auto preference = [&](int i) {
    return std::tuple(!roster_.conditions[i].runs.empty(), is_ticked(i),
                      selected < 0 || standings_[i].set == standings_[selected].set,
                      roster_.conditions[i].name == chosen_reference_, standings_[i].reference);
  };
  int best = 0;
  for (int i = 1; i < std::ssize(standings_); ++i) {
    if (preference(i) > preference(best)) best = i;
  }
  return standings_.empty() || roster_.conditions[best].runs.empty() ? -1 : best;
}

bool ComparePage::is_ticked(int condition) const {
  return !table_->unticked().contains(to_qt(roster_.conditions[condition].name));
}

void ComparePage::update_pictures(int reference) {
  Lineup lineup;
  ComparisonCard::Files files;
  for (int i = 0; i < std::ssize(roster_.conditions); ++i) {
    if (roster_.conditions[i].runs.empty() || !is_ticked(i)) continue;
    if (i == reference) lineup.reference = lineup.size();
    lineup.conditions.push_back(roster_.conditions[i]);
    lineup.colours.push_back(table_->colour(roster_.conditions[i].name));
    lineup.standings.push_back(standings_[i]);
    for (const Roster::Member& member : roster_.members[i]) {
      if (!member.file.empty() && member.state.isEmpty()) files[member.run->latest] = member.file;
    }
  }
  pictures_->show_lineup(std::move(lineup), std::move(files));
}

void ComparePage::keep_choices() {
  workspace().keep_comparison({{"reference", to_qt(chosen_reference_)},
                               {"unticked", table_->unticked()},
                               {"unit", unit_->currentIndex()},
                               {"scope", scope_->currentIndex()},
                               {"picture", pictures_->picture()}});
}

void ComparePage::restore_choices() {
  const QVariantMap choices = workspace().comparison();
  chosen_reference_ = choices["reference"].toString().toStdString();
  table_->set_unticked(choices["unticked"].toStringList());
  unit_->setCurrentIndex(std::clamp(choices["unit"].toInt(), 0, unit_->count() - 1));
  pictures_->choose_picture(choices["picture"].toInt());
  scope_->setCurrentIndex(choices["scope"].toInt());
  request_refresh();
}

std::vector<Document*> ComparePage::unmeasured_documents() const {
  std::vector<Document*> documents;
  for (int i = 0; i < std::ssize(roster_.members); ++i) {
    for (const Roster::Member& member : roster_.members[i]) {
      if (is_ticked(i) && wants_measuring(member.document)) documents.push_back(member.document);
    }
  }
  return documents;
}

void ComparePage::evaluate_next() {
  std::erase_if(unevaluated_, [](const Document* waiting) { return !wants_measuring(waiting); });
  if (unevaluated_.empty()) return;
  const QPointer<Document> subject = unevaluated_.front();
  unevaluated_.pop_front();
  evaluating_.start(
      [run = subject->run()](const Progress& progress) {
        const auto coherence = coherence_extra(run, progress.part(0, 0.05));
        if (!wants_evaluation(run)) return std::pair(run.evaluation, coherence);
        return std::pair(run.stamped(evaluate(run, {}, progress.part(0.05, 1))), coherence);
      },
      [this, subject, generation = subject->generation()](const auto& results) {
        if (subject && subject->generation() == generation) {
          subject->store(results.first);
          subject->store(kCoherenceExtra, results.second);
        }
        evaluate_next();
        update_views();
      });
}

void ComparePage::open_queue_dialog(const PathList& other_images) {
  auto* dialog = new QueueDialog(document(), other_images, this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    // It would halve the speed of runs that are timed against each other.
    if (ready()) document().pause();
    workspace().set_study(std::make_unique<OpenStudy>(*dialog->study()));
    workspace().study()->work();
  });
  dialog->open();
}

}  // namespace patchscope
