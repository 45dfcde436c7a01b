#include "core/training/runner.h"

#include "core/config/schema.h"
#include "core/numeric/parallel.h"
#include "core/storage/run_writer.h"
#include "core/training/replay.h"
#include "tests/core/data/made_data.h"
#include "tests/core/training/small_run.h"
#include "tests/support/suite.h"

namespace patchscope {

class RunnerTest : public QObject {
  Q_OBJECT

  const RunnerOptions alone_{.side_share = 0};

  static bool has_caught_up(Runner& runner, Run& run) { return !runner.poll(run).scoring; }

 private slots:
  // ThreadSanitizer cannot see OpenMP's barriers, so only the runner's own threads run here.
  void initTestCase() { set_thread_count(1); }

  void it_starts_paused_and_takes_single_steps() {
    Runner runner(test::small_run(), alone_);
    Run run;
    runner.flush();
    QVERIFY(!runner.poll(run).training);
    QCOMPARE(run.latest->iteration, 0);
    runner.step();
    runner.step();
    runner.flush();
    QVERIFY(runner.poll(run).changed);
    QCOMPARE(run.latest->iteration, 2);
    QVERIFY(!runner.poll(run).changed);
  }

  void bad_commands_are_refused_at_once() {
    const Trainable start = test::small_run();
    Runner runner(start, alone_);
    QVERIFY(test::refusal([&] { runner.change("model.sigma", -1.0); }).contains("from"));
    QVERIFY(test::refusal([&] { runner.change("model.size", 4); }).contains("during a run"));
    const Settings other = with_value(start.run.settings(), "data.seed", 3);
    QVERIFY(test::refusal([&] { runner.reset(other); }).contains("data.seed"));
  }

  void a_steered_run_replays_from_its_file() {
    const test::Folder folder;
    Runner runner(test::small_run(), alone_);
    Run run;
    const auto let_it_train = [&] {
      const std::int64_t from = run.latest ? run.latest->iteration : 0;
      QTRY_VERIFY_WITH_TIMEOUT((runner.poll(run), run.latest && run.latest->iteration > from),
                               60000);
    };
    runner.train();
    let_it_train();
    runner.change("model.prior", "lognormal");
    let_it_train();
    runner.pause();
    runner.change("model.sigma", 0.3);
    runner.step();
    runner.train({.seconds = 0.05});
    test::await(runner, run, Event::Kind::finished);
    runner.change("model.sigma", 0.2);
    runner.save(std::make_shared<RunWriter>(folder / "steered.h5"));
    test::await(runner, run, Event::Kind::saved);

    const Run saved = load_run(folder / "steered.h5");
    QCOMPARE(saved.changes.size(), 3U);
    const Run again = replay(reopened_run(saved));
    QVERIFY(again.model().record() == saved.model().record());
    QVERIFY(*again.checkpoint == *saved.checkpoint);
  }

  void a_fork_goes_on_as_the_original_does() {
    Runner runner(test::small_run(), alone_);
    Run run;
    test::train_for(runner, run, 20);
    runner.fork();
    Runner fork({*test::await(runner, run, Event::Kind::forked).run, runner.data()}, alone_);
    Run forked;
    test::train_for(runner, run, 20);
    test::train_for(fork, forked, 20);
    QCOMPARE(forked.latest->iteration, 40);
    QVERIFY(forked.model().record() == run.model().record());
  }

  void the_side_job_feeds_the_curve_and_changes_nothing() {
    Runner watched(test::small_run(), {.side_share = 1});
    Runner unwatched(test::small_run(), alone_);
    Run run;
    Run other;
    test::train_for(watched, run, 50);
    test::train_for(unwatched, other, 50);
    QTRY_VERIFY_WITH_TIMEOUT(has_caught_up(watched, run), 120000);
    QCOMPARE(run.likelihood.back().iteration, 50);
    QCOMPARE(run.baselines.size(), 3U);
    QVERIFY(run.model().record() == other.model().record());

    watched.reset(with_value(run.settings(), "model.kind", "gaussian"));
    watched.flush();
    watched.poll(run);
    QCOMPARE(run.model().kind(), "gaussian");
    QVERIFY(run.likelihood.empty());
    QCOMPARE(run.baselines.size(), 3U);
  }

  void it_autosaves_while_it_trains() {
    const test::Folder folder;
    const std::filesystem::path path = folder / "auto.h5";
    Runner runner(
        test::small_run(),
        {.side_share = 0, .autosave = std::make_shared<RunWriter>(path), .autosave_seconds = 0.02});
    runner.train();
    QTRY_VERIFY_WITH_TIMEOUT(exists(path) && load_run(path).latest->iteration > 0, 60000);
    QVERIFY(load_run(path).checkpoint);
  }

  void a_failed_save_is_reported_and_training_goes_on() {
    const test::Folder folder;
    Runner runner(test::small_run(), alone_);
    Run run;
    runner.train();
    runner.save(std::make_shared<RunWriter>(folder.path() / "missing" / "run.h5"));
    const Event event = test::await(runner, run, Event::Kind::save_failed);
    QVERIFY(QString::fromStdString(event.message).contains("No such file or directory"));
    QVERIFY(runner.poll(run).training);
  }

  void a_save_is_completed_before_the_runner_goes() {
    const test::Folder folder;
    {
      Runner runner(test::small_run(), alone_);
      runner.train();
      runner.rename("last words");
      runner.save(std::make_shared<RunWriter>(folder / "run.h5"));
    }
    QCOMPARE(load_run(folder / "run.h5").name, "last words");
  }
};

PATCHSCOPE_TEST(RunnerTest)

}  // namespace patchscope

#include "runner_test.moc"
