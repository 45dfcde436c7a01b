#include "ui/panels/history_bar.h"

#include <QBoxLayout>
#include <algorithm>

#include "core/base/quantities.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace patchscope {
namespace {

constexpr int kPlaybackMs = 100;

QString state_in_words(const Document& document) {
  if (document.training()) return QObject::tr("Training");
  return document.following() ? QObject::tr("Following the file") : QObject::tr("Paused");
}

QString status_in_words(const Document& document) {
  const Snapshot& moment = *document.shown();
  QStringList parts;
  if (document.rewound()) {
    parts << QObject::tr("Iteration %L1 of %L2")
                 .arg(moment.iteration)
                 .arg(document.run().latest->iteration);
  } else {
    parts << state_in_words(document) << QObject::tr("iteration %L1").arg(moment.iteration);
    if (document.training() && moment.patches_per_second > 0) {
      const int unit = moment.patches_per_second < 1000 ? 1 : 100;
      parts << QObject::tr("%L1 patches/s").arg(unit * qRound64(moment.patches_per_second / unit));
    }
  }
  parts << to_qt(duration_text(moment.seconds));
  if (document.saving()) parts << QObject::tr("saving…");
  return parts.join("  ·  ");
}

QToolButton* button_for(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  return button;
}

}  // namespace

HistoryBar::HistoryBar(Workspace& workspace)
    : workspace_(workspace),
      play_(new QAction(themed_icon("play"), tr("&Play History"), this)),
      latest_(new QAction(tr("Back to &Latest"), this)),
      slider_(new HistorySlider),
      past_buttons_(make_past_buttons()),
      budget_(new QProgressBar),
      status_(hint_label()) {
  setProperty("role", "footer");
  play_->setObjectName("play-history");
  play_->setCheckable(true);
  play_->setShortcut(tr("Ctrl+P"));
  latest_->setObjectName("latest");
  latest_->setShortcut(tr("Alt+End"));
  auto* back = new QAction(tr("&Earlier"), this);
  back->setShortcut(tr("Alt+Left"));
  auto* forward = new QAction(tr("L&ater"), this);
  forward->setShortcut(tr("Alt+Right"));
  menu_actions_ = {play_, back, forward, latest_};

  slider_->setObjectName("history");
  slider_->setAccessibleName(tr("History"));
  slider_->setToolTip(tooltip(tr("Go back through the run in every view. Training goes on.")));
  budget_->setFixedWidth(70);
  budget_->setToolTip(tr("How much of the budget is spent"));
  status_->setObjectName("status");
  status_->setWordWrap(false);
  status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  // A fixed width keeps the slider still, and spares the window a new layout on every frame.
  status_->setFixedSize(340, 20);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(8, 0, 12, 0);
  layout->addWidget(button_for(play_));
  layout->addWidget(hint_label(tr("History")));
  layout->addWidget(slider_, 1);
  layout->addWidget(past_buttons_);
  layout->addWidget(status_);
  layout->addWidget(budget_);

  connect(&workspace, &Workspace::changed, this, &HistoryBar::refresh);
  connect(slider_, &QSlider::valueChanged, this, &HistoryBar::show_moment);
  connect(slider_, &QSlider::sliderPressed, this, [this] { set_playing(false); });
  connect(play_, &QAction::triggered, this, &HistoryBar::set_playing);
  connect(back, &QAction::triggered, this, [this] { slider_->setValue(slider_->value() - 1); });
  connect(forward, &QAction::triggered, this, [this] { slider_->setValue(slider_->value() + 1); });
  connect(latest_, &QAction::triggered, this, [this] { slider_->setValue(slider_->maximum()); });
  connect(&playback_, &QTimer::timeout, forward, &QAction::trigger);
  refresh();
}

QWidget* HistoryBar::make_past_buttons() {
  auto* fork = new QAction(tr("Fork"), this);
  fork->setToolTip(tooltip(tr("Copy the run as it was at this moment. This run stays as it is.")));
  connect(fork, &QAction::triggered, this, [this] { workspace_.current()->fork(); });
  auto* resume = new QAction(tr("Resume from Here"), this);
  resume->setToolTip(tooltip(tr("Train on from this moment, and discard the later steps.")));
  connect(resume, &QAction::triggered, this,
          [this] { emit workspace_.request_resume(workspace_.current()); });

  auto* buttons = new QWidget;
  auto* row = new QHBoxLayout(buttons);
  row->setContentsMargins({});
  row->setSpacing(0);
  for (QAction* action : {fork, resume, latest_}) row->addWidget(button_for(action));
  // The slider must not change its length under the mouse.
  QSizePolicy reserved = buttons->sizePolicy();
  reserved.setRetainSizeWhenHidden(true);
  buttons->setSizePolicy(reserved);
  return buttons;
}

void HistoryBar::refresh() {
  const Document* document = workspace_.current();
  const bool has_model = document && document->has_model();
  const bool past = has_model && document->rewound();
  if (!has_model) {
    moments_.clear();
  } else if (std::ranges::count(moments_, document->shown()) == 0 || !past) {
    moments_ = document->run().history;
    std::erase_if(moments_, [document](const SnapshotPtr& moment) {
      return moment->iteration >= document->run().latest->iteration;
    });
  }
  if (!past) set_playing(false);
  for (QAction* action : menu_actions_) action->setEnabled(!moments_.empty());
  past_buttons_->setVisible(past);
  budget_->setVisible(has_model && document->training() && document->budget_spent() > 0);
  if (!has_model) return;

  const QSignalBlocker quiet(slider_);
  slider_->setEnabled(!moments_.empty());
  std::vector<std::int64_t> iterations;
  iterations.reserve(moments_.size() + 1);
  for (const SnapshotPtr& moment : moments_) iterations.push_back(moment->iteration);
  iterations.push_back(document->run().latest->iteration);
  slider_->set_timeline(std::move(iterations), document->run().changes);
  slider_->setValue(std::ranges::find(moments_, document->shown()) - moments_.begin());
  budget_->setValue(qRound(100 * document->budget_spent()));
  status_->setText(status_in_words(*document));
}

void HistoryBar::show_moment(int position) {
  if (!workspace_.current()) return;
  workspace_.current()->rewind(position < std::ssize(moments_) ? moments_[position] : nullptr);
}

void HistoryBar::set_playing(bool playing) {
  if (playing == playback_.isActive()) return;
  if (playing && slider_->value() == slider_->maximum()) slider_->setValue(0);
  play_->setChecked(playing);
  play_->setIcon(themed_icon(playing ? "pause" : "play"));
  if (playing) {
    playback_.start(kPlaybackMs);
  } else {
    playback_.stop();
  }
}

}  // namespace patchscope
