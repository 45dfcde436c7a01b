#include <QTemporaryDir>

#include "core/experiment/blocking_experiment.h"
#include "core/storage/run_writer.h"
#include "tests/core/training/small_run.h"
#include "tests/support/suite.h"

namespace patchscope {

class ExperimentTest : public QObject {
  Q_OBJECT

  static bool train(BlockingExperiment& experiment, int iterations) {
    return experiment.train_while({.iterations = iterations}, [] { return true; });
  }

  const RunnerOptions unwatched_{.side_share = 0};

 private slots:
  void it_can_be_interrupted_and_steered() {
    BlockingExperiment experiment(test::small_run(), unwatched_);
    QVERIFY(!experiment.train_while({.iterations = 1'000'000'000}, [&] {
      experiment.steer("model.prior", "lognormal");
      return experiment.run().changes.empty();
    }));
    QCOMPARE(experiment.run().settings().text("model.prior"), "lognormal");
    QVERIFY_THROWS_EXCEPTION(InputError, experiment.steer("model.size", 8));
    QVERIFY(!experiment.needs_reset());
  }

  void a_fork_of_the_past_has_the_settings_and_the_logs_of_its_moment() {
    BlockingExperiment experiment(test::small_run(), unwatched_);
    QVERIFY(train(experiment, 5));
    experiment.set("model.sigma", 0.2);
    experiment.catch_up();
    const SnapshotPtr between_changes = experiment.run().latest;
    experiment.set("model.prior", "lognormal");
    QVERIFY(train(experiment, 5));

    experiment.rewind(between_changes);
    const Run fork = experiment.checkpointed();
    QCOMPARE(fork.latest, between_changes);
    QCOMPARE(fork.changes.size(), 1U);
    QVERIFY(fork.initial_settings() == experiment.run().initial_settings());
    QCOMPARE(fork.history.back()->iteration, 5);
    QCOMPARE(experiment.run().latest->iteration, 10);

    experiment.rewind(experiment.run().history.at(5));
    QVERIFY(experiment.checkpointed().changes.empty());
  }

  void undo_returns_the_moment_only_if_the_model_has_learned_since() {
    BlockingExperiment experiment(test::small_run(), unwatched_);
    QVERIFY(train(experiment, 3));
    experiment.set("model.prior", "lognormal");
    QVERIFY(!experiment.undo());
    experiment.catch_up();
    const Record weights = experiment.run().model().record();
    experiment.redo();
    QVERIFY(train(experiment, 3));
    experiment.return_to(experiment.undo());
    QVERIFY(experiment.run().model().record() == weights);
    QVERIFY(train(experiment, 2));
    QCOMPARE(experiment.run().latest->iteration, 5);
    QCOMPARE(experiment.run().settings().text("model.prior"), "exponential");
  }

  void the_moves_of_a_slider_are_one_step_to_undo() {
    UndoHistory history;
    const auto sigma = [](double value) { return Settings().set("model.sigma", value); };
    history.push({"Noise", sigma(1), sigma(2)}, true);
    history.push({"Noise", sigma(2), sigma(3)}, true);
    QVERIFY(history.undo().before == sigma(1));
    QVERIFY(!history.to_undo());
    QVERIFY(history.redo(nullptr).after == sigma(3));
  }

  void only_a_save_that_worked_counts() {
    const QTemporaryDir folder;
    const std::filesystem::path file = folder.filePath("run.h5").toStdString();
    BlockingExperiment experiment(test::small_run(), unwatched_);
    QVERIFY(train(experiment, 2));
    QVERIFY_THROWS_EXCEPTION(InputError, experiment.write(std::make_shared<RunWriter>(file / "x")));
    QVERIFY(experiment.modified());
    experiment.write(std::make_shared<RunWriter>(file));
    QVERIFY(!experiment.modified());
    QCOMPARE(experiment.file(), file);
    QVERIFY(load_run(file).checkpoint);
  }
};

PATCHSCOPE_TEST(ExperimentTest)

}  // namespace patchscope

#include "experiment_test.moc"
