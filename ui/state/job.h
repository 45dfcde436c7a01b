#pragma once

#include <QElapsedTimer>
#include <QFutureWatcher>
#include <QTimer>
#include <functional>
#include <memory>

#include "core/base/progress.h"

namespace patchscope {

/// Does one piece of slow work at a time, off the window's thread, and never waits for it.
///
///     job_.start([model](const Progress& progress) { return model->sample(64, 0, progress); },
///                [this](Matrix samples) { show(samples); });
///
/// `work` may outlive the Job, so it captures values and shared pointers, never `this`. `done` runs
/// on the window's thread, unless the work was replaced or cancelled or the Job is gone.
class Job : public QObject {
  Q_OBJECT

 public:
  explicit Job(QObject* parent = nullptr);
  ~Job() override;

  /// For what the user has just asked for: stops the work under way and begins at once.
  template <typename Work, typename Done>
  void start(Work work, Done done) {
    start_task(as_task(std::move(work), std::move(done)));
  }

  /// For following a run that trains: lets the work under way finish, rests in proportion to the
  /// time that it took, then begins the latest request. Call it as often as you like.
  template <typename Work, typename Done>
  void keep_up(Work work, Done done) {
    queue_task(as_task(std::move(work), std::move(done)));
  }

  void cancel();
  /// Whether work is under way or waiting its turn.
  bool busy() const { return running_ || waiting_; }

  /// How many threads the work may use: 1 by default, and 0 for all.
  void set_threads(int count) { threads_ = count; }
  /// The share of the time for which keep_up() may work. 1 ends a rest at once.
  void set_duty(double share);

 signals:
  void started();
  void progressed(double share);
  /// The work ended, with a result, an error or a cancellation.
  void stopped();
  void succeeded();
  void cancelled();
  void failed(const QString& message);

 private:
  using Delivery = std::function<void()>;
  using Task = std::function<Delivery(const Progress&)>;

  template <typename Work, typename Done>
  static Task as_task(Work work, Done done) {
    return [work = std::move(work), done = std::move(done)](const Progress& progress) -> Delivery {
      auto result = std::make_shared<decltype(work(progress))>(work(progress));
      return [done, result] { done(std::move(*result)); };
    };
  }

  void start_task(Task task);
  void queue_task(Task task);
  void abandon();
  void deliver();

  std::unique_ptr<QFutureWatcher<Delivery>> running_;
  Task waiting_;
  std::stop_source stop_;
  QElapsedTimer clock_;
  QTimer rest_;
  int threads_ = 1;
  double duty_ = 0.1;
};

/// For work that nobody waits for and that cannot fail, such as letting go of something large.
void run_in_background(std::function<void()> work);

/// Returns when every job has ended, the cancelled ones too. Call it before the program ends.
void wait_for_jobs();

}  // namespace patchscope
