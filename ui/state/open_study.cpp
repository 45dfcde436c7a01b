#include "ui/state/open_study.h"

#include <QDir>
#include <mutex>

#include "core/base/error.h"
#include "core/experiment/study/worker.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kStudyLookMs = 1000;
/// The window sees a run only as it was last saved.
constexpr double kStudySaveSeconds = 10;

}  // namespace

/// What the working thread has to say.
struct OpenStudy::Activity {
  std::mutex mutex;
  std::string words;
  double fraction = 0;
  QStringList notes;
};

OpenStudy::OpenStudy(Study study)
    : study_(std::move(study)), activity_(std::make_shared<Activity>()) {
  study_.folder = absolute(study_.folder);
  working_.set_threads(0);
  reading_.set_duty(0.5);
  connect(&ticks_, &QTimer::timeout, this, &OpenStudy::look);
  connect(&working_, &Job::stopped, this, &OpenStudy::look);
  connect(&working_, &Job::failed, this, &OpenStudy::remark);
  ticks_.start(kStudyLookMs);
  look();
}

OpenStudy::~OpenStudy() { stop(); }

QString OpenStudy::name() const { return QDir(study_.folder).dirName(); }

void OpenStudy::work() {
  if (working()) return;
  stop_ = {};
  // The Job's own Cancel would report the end before the run is saved and its file is free.
  const auto stage = [activity = activity_, stop = stop_.get_token()](const std::string& words) {
    const auto report = [activity, words](double fraction) {
      const std::lock_guard lock(activity->mutex);
      activity->words = words;
      activity->fraction = fraction;
    };
    report(0);
    return Progress{stop, report};
  };
  const auto note = [activity = activity_](const std::string& message) {
    const std::lock_guard lock(activity->mutex);
    activity->notes << to_qt(message);
  };
  working_.start(
      [study = study_, options = WorkOptions{{}, kStudySaveSeconds, stage, note}](const Progress&) {
        work_on_study(study, options);
        return true;
      },
      [](bool /*done*/) {});
  emit changed();
}

void OpenStudy::stop() { stop_.request_stop(); }

QString OpenStudy::activity() const {
  if (!working()) return {};
  if (stop_.stop_requested()) return tr("Saving");
  const std::lock_guard lock(activity_->mutex);
  if (activity_->words.empty()) return {};
  return tr("%1: %2%").arg(to_qt(activity_->words),
                           QString::number(qRound(100 * activity_->fraction)));
}

// A folder that is out of reach fails the job quietly, and is tried again.
void OpenStudy::look() {
  std::unique_lock lock(activity_->mutex);
  const QStringList notes = std::exchange(activity_->notes, {});
  lock.unlock();
  if (!notes.empty()) emit remark(notes.join('\n'));
  if (reading_.busy()) return;
  reading_.keep_up(
      [folder = study_.folder, earlier = statuses_](const Progress& progress) {
        Study study = open_study(folder);
        std::vector<TrialStatus> statuses = read_trials(study, earlier, progress);
        return std::pair(std::move(study), std::move(statuses));
      },
      [this](std::pair<Study, std::vector<TrialStatus>> found) {
        std::tie(study_, statuses_) = std::move(found);
        emit changed();
      });
}

}  // namespace patchscope

#include "moc_open_study.cpp"
