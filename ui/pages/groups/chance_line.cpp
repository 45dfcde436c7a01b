#include "ui/pages/groups/chance_line.h"

#include <QBoxLayout>

#include "core/analysis/groups/coherence.h"
#include "core/training/chance_coupling.h"
#include "ui/widgets/job_bar.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

QString judge_coupling(const Run& run, int grouping, const Progress& progress) {
  const ChanceCoupling chance = chance_coupling(run, grouping, progress);
  const double found = partner_weight(run.model().groupings().at(grouping));
  return QObject::tr(
             "At iteration %L1 the partners have %2% of their leader's weight, against %3% on "
             "patches with no coupling. %4")
      .arg(run.latest->iteration)
      .arg(100 * found, 0, 'f', 0)
      .arg(100 * chance.weight, 0, 'f', 0)
      .arg(chance.is_exceeded_by(found) ? QObject::tr("So the coupling comes from the data.")
                                        : QObject::tr("So the coupling may be chance."));
}

}  // namespace

ChanceLine::ChanceLine(Workspace& workspace)
    : ExplorePage(workspace, tr("Chance level")),
      verdict_(plain_label()),
      button_(new QPushButton(tr("Compare with Chance"))) {
  verdict_->setObjectName("chance-verdict");
  button_->setToolTip(
      tooltip(tr("Trains for up to 2,000 steps on patches drawn from this model with its coupling "
                 "removed. Training slows meanwhile.")));
  job_.set_threads(0);
  connect(button_, &QPushButton::clicked, this, &ChanceLine::measure);
  connect(&job_, &Job::stopped, this, &ChanceLine::request_refresh);

  auto* row = new QHBoxLayout(row_);
  row->setContentsMargins({});
  row->addWidget(verdict_, 1);
  row->addWidget(button_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(row_);
  layout->addWidget(new JobBar(&job_, tr("Learning from patches with no coupling")));
}

void ChanceLine::restart() {
  ExplorePage::restart();
  job_.cancel();
  measured_ = false;
  judgement_.clear();
}

void ChanceLine::ask() {
  const Scene shown = scene();
  const bool judged = !groupings().empty() && has_chance_coupling(shown.run, grouping());
  row_->setVisible(judged);
  if (!judged) return;
  if (!measured_ && !document().training()) measure();
  verdict_->setText(judgement_.isEmpty()
                        ? tr("Chance partners look alike too, so only their weight is evidence.")
                        : judgement_);
  button_->setEnabled(!job_.busy());
}

void ChanceLine::measure() {
  const Run shown = scene().run;
  measured_ = true;
  button_->setEnabled(false);
  job_.start([shown, index = grouping()](
                 const Progress& progress) { return judge_coupling(shown, index, progress); },
             [this](QString judgement) {
               judgement_ = std::move(judgement);
               request_refresh();
             });
}

}  // namespace patchscope
