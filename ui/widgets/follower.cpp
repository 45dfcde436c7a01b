#include "ui/widgets/follower.h"

#include <QVBoxLayout>

#include "ui/widgets/job_bar.h"
#include "ui/widgets/notice.h"

namespace patchscope {

Follower::Follower(const QString& activity, double duty) {
  asked_.set_duty(1);
  quiet_.set_duty(duty);
  auto* notice = new Notice;
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(new JobBar(&asked_, activity));
  layout->addWidget(notice);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

  connect(&asked_, &Job::started, notice, &Notice::clear);
  connect(&quiet_, &Job::succeeded, notice, &Notice::clear);
  connect(&quiet_, &Job::failed, notice, &Notice::warn);
  connect(&asked_, &Job::cancelled, this, [this, notice] {
    if (!question_) return;
    notice->inform(tr("Cancelled, so this is out of date."));
    notice->offer(tr("Try Again"), [this] {
      if (again_) again_();
    });
  });
}

void Follower::reset() {
  question_.reset();
  model_.reset();
  again_ = nullptr;
  asked_.cancel();
  quiet_.cancel();
}

Follower::Need Follower::weigh(const Document& document, const Question& question) {
  const ModelPtr& model = document.shown()->model;
  Need need = patient_ ? Need::next : Need::now;
  if (question == question_) {
    if (document.training() && !document.rewound()) {
      if (model == model_ || asked_.busy()) return Need::none;
      need = Need::quietly;
    } else {
      // Once training pauses, an answer that is still waiting its turn need wait no longer.
      if (model == model_ && !quiet_.busy()) return Need::none;
      need = Need::next;
    }
  }
  if (need != Need::quietly) quiet_.cancel();
  question_ = question;
  model_ = model;
  return need;
}

}  // namespace patchscope
