#include "ui/state/job.h"

#include <QCoreApplication>
#include <QPointer>
#include <QPromise>
#include <QThreadPool>
#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kProgressSteps = 1000;
constexpr int kLongestRestMs = 15000;

/// More threads than cores, so that a long job never holds up a short one.
QThreadPool& job_pool() {
  static QThreadPool pool;
  pool.setMaxThreadCount(16);
  return pool;
}

}  // namespace

void run_in_background(std::function<void()> work) { job_pool().start(std::move(work)); }

void wait_for_jobs() {
  // An export may be waiting for this thread to draw a plot.
  while (!job_pool().waitForDone(1)) QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
}

Job::Job(QObject* parent) : QObject(parent) {
  rest_.setSingleShot(true);
  connect(&rest_, &QTimer::timeout, this, [this] {
    if (waiting_) start_task(std::exchange(waiting_, nullptr));
  });
}

Job::~Job() { stop_.request_stop(); }

void Job::cancel() {
  const bool was_busy = busy();
  abandon();
  if (!was_busy) return;
  emit stopped();
  emit cancelled();
}

void Job::set_duty(double share) {
  duty_ = share;
  if (share >= 1 && rest_.isActive()) rest_.start(0);
}

void Job::abandon() {
  stop_.request_stop();
  rest_.stop();
  waiting_ = nullptr;
  if (!running_) return;
  running_->disconnect(this);
  running_.release()->deleteLater();
}

void Job::queue_task(Task task) {
  if (running_ || rest_.isActive()) {
    waiting_ = std::move(task);
  } else {
    start_task(std::move(task));
  }
}

void Job::start_task(Task task) {
  abandon();
  stop_ = {};
  auto promise = std::make_shared<QPromise<Delivery>>();
  promise->start();
  promise->setProgressRange(0, kProgressSteps);
  running_ = std::make_unique<QFutureWatcher<Delivery>>();
  connect(running_.get(), &QFutureWatcherBase::finished, this, &Job::deliver);
  connect(running_.get(), &QFutureWatcherBase::progressValueChanged, this,
          [this](int steps) { emit progressed(static_cast<double>(steps) / kProgressSteps); });
  running_->setFuture(promise->future());
  clock_.start();

  const Progress progress{stop_.get_token(), [promise](double share) {
                            promise->setProgressValue(static_cast<int>(share * kProgressSteps));
                          }};
  job_pool().start([promise, progress, task = std::move(task), threads = threads_] {
    const ThreadLimit limit(threads > 0 ? threads : thread_count());
    try {
      promise->addResult(task(progress));
    } catch (...) {
      promise->addResult(
          Delivery([error = std::current_exception()] { std::rethrow_exception(error); }));
    }
    promise->finish();
  });
  emit started();
}

void Job::deliver() {
  const Delivery delivery = running_->result();
  running_.release()->deleteLater();
  const double rest_ms = static_cast<double>(clock_.elapsed()) * (1 / duty_ - 1);
  rest_.start(std::min(static_cast<int>(rest_ms), kLongestRestMs));
  emit stopped();
  // What `done` does may destroy this Job.
  const QPointer<Job> alive(this);
  try {
    delivery();
    if (alive) emit succeeded();
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& error) {
    if (alive) emit failed(to_qt(error.what()));
  }
}

}  // namespace patchscope

#include "moc_job.cpp"
