#include "ui/pages/compare/roster.h"

#include "core/experiment/pooling/scores.h"
#include "core/models/capabilities.h"
#include "core/run/applied.h"
#include "core/storage/merge.h"
#include "ui/state/open_study.h"
#include "ui/text.h"

namespace patchscope {
namespace {

QString state_of(const Document& document) {
  const Run& run = document.run();
  if (!document.has_model()) {
    return document.training() ? QObject::tr("Loading") : QObject::tr("Not started");
  }
  if (document.training()) return QObject::tr("Training");
  if (!run.model().offers<Scorer>()) return QObject::tr("This model has no likelihood");
  if (run.patches->held_out.empty()) return QObject::tr("No held-out patches");
  if (!wants_evaluation(run)) return {};
  return run.evaluation ? QObject::tr("Changed since it was evaluated")
                        : QObject::tr("Not evaluated");
}

QString state_of(const TrialStatus& status) {
  switch (status.state) {
    case TrialStatus::State::waiting:
      return QObject::tr("Waiting");
    case TrialStatus::State::unfinished:
      return QObject::tr("Unfinished");
    case TrialStatus::State::failed:
      return QObject::tr("Failed: %1").arg(to_qt(status.failure));
    case TrialStatus::State::finished:
      break;
  }
  return {};
}

}  // namespace

Roster roster_of(const std::vector<Document*>& documents) {
  std::vector<Run> runs;
  for (const Document* document : documents) {
    if (document->has_model()) runs.push_back(document->run());
  }
  Roster roster{conditions_of(runs)};
  roster.members.resize(roster.conditions.size());
  const std::vector<int> indices = condition_indices(runs);
  for (auto index = indices.begin(); Document * document : documents) {
    Roster::Member member{
        .name = document->name(), .document = document, .state = state_of(*document)};
    if (document->has_model()) {
      member.run = document->run();
      roster.members[*index++].push_back(std::move(member));
    } else {
      roster.conditions.push_back({document->run().name});
      roster.members.push_back({std::move(member)});
    }
  }
  return roster;
}

Roster roster_of(const OpenStudy& study) {
  Roster roster{study_conditions(study.study(), study.statuses())};
  roster.members.resize(roster.conditions.size());
  for (const TrialStatus& status : study.statuses()) {
    roster.members[status.trial.condition].push_back(
        {.name = QObject::tr("Seed %1").arg(status.trial.seed),
         .run = status.run,
         .file = study.study().run_file(status.trial),
         .state = state_of(status),
         .failed = status.state == TrialStatus::State::failed});
  }
  const auto unfinished = [&](const Run& run) { return !is_finished(run, study.study().protocol); };
  for (Condition& condition : roster.conditions) {
    if (!std::ranges::all_of(condition.runs, unfinished)) std::erase_if(condition.runs, unfinished);
  }
  return roster;
}

Fingerprint::Fingerprint(const std::vector<Condition>& conditions) {
  for (const Condition& condition : conditions) {
    words.push_back(condition.name);
    for (const Run& run : condition.runs) {
      words.push_back(run.name);
      parts.insert(parts.end(), {run.latest, run.evaluation, extra_of(run, kCoherenceExtra),
                                 extra_of(run, kClassificationExtra)});
    }
  }
}

}  // namespace patchscope
