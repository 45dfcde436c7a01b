#include "ui/state/job.h"

#include <QSemaphore>
#include <QSignalSpy>

#include "core/base/error.h"
#include "tests/support/suite.h"

namespace patchscope {

class JobTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { results_.clear(); }

  void a_stale_result_is_dropped() {
    Job job;
    job.start(held(1), record());
    job.start([](const Progress&) { return 2; }, record());
    QTRY_VERIFY(!job.busy());
    release();
    QCOMPARE(results_, QList<int>{2});
  }

  void keeping_up_finishes_its_work_and_then_takes_the_latest() {
    Job job;
    job.set_duty(1);
    job.keep_up(held(1), record());
    for (const int value : {2, 3})
      job.keep_up([value](const Progress&) { return value; }, record());
    release();
    QTRY_VERIFY(!job.busy());
    QCOMPARE(results_, (QList<int>{1, 3}));
  }

  void nothing_is_delivered_after_a_cancel_or_the_end_of_the_job() {
    Job cancelled;
    cancelled.start(held(1), record());
    cancelled.cancel();
    QVERIFY(!cancelled.busy());
    Job().start(held(2), record());
    gate_.release();
    release();
    QVERIFY(results_.empty());
  }

  void an_error_becomes_a_signal() {
    Job job;
    QSignalSpy failures(&job, &Job::failed);
    job.start([](const Progress&) -> int { throw InputError("No σ."); }, record());
    QVERIFY(failures.wait());
    QCOMPARE(failures[0][0].toString(), "No σ.");
    QVERIFY(results_.empty());
  }

 private:
  std::function<int(const Progress&)> held(int value) {
    return [this, value](const Progress&) {
      gate_.acquire();
      return value;
    };
  }
  std::function<void(int)> record() {
    return [this](int value) { results_ << value; };
  }
  void release() {
    gate_.release();
    wait_for_jobs();
    QTest::qWait(1);
  }

  QSemaphore gate_;
  QList<int> results_;
};

PATCHSCOPE_TEST(JobTest)

}  // namespace patchscope

#include "job_test.moc"
