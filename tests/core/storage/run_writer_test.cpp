#include "core/storage/run_writer.h"

#include <thread>

#include "core/config/schema.h"
#include "core/data/formats/hdf5_id.h"
#include "core/data/image_file.h"
#include "core/data/pixelwise.h"
#include "core/models/family.h"
#include "core/run/applied.h"
#include "core/storage/merge.h"
#include "core/training/trainer.h"
#include "tests/core/data/made_data.h"
#include "tests/core/training/small_run.h"
#include "tests/support/suite.h"

namespace patchscope {

class RunWriterTest : public QObject {
  Q_OBJECT

  static Run stepped(const Trainable& start, int steps) {
    Trainer trainer(start);
    trainer.aim({.iterations = steps});
    while (!trainer.done()) trainer.step({});
    Run run = trainer.run();
    run.checkpoint = trainer.checkpoint();
    return run;
  }

  static Run with_extra(Run run, const char* name, int mark) {
    run.extras[name] = std::make_shared<Record>(Record{Settings().set("mark", mark)});
    return run;
  }

  static std::int64_t mark_of(const Run& run, const char* name) {
    return run.extras.at(name)->attributes.integer("mark");
  }

 private slots:
  // Or a writer would take its own last save for another program's.
  void every_kind_of_run_is_the_same_moment_once_read_back() {
    const test::Folder folder;
    const Trainable start = test::small_run();
    for (const Family& kind : families()) {
      const Settings settings = with_value(start.run.settings(), "model.kind", kind.kind);
      const Run run = stepped(
          is_pixelwise(settings) ? test::small_field_run() : restarted_run(start, settings), 1);
      save_run(folder / kind.kind, run);
      const Run read = load_run(folder / kind.kind);
      QVERIFY2(same_moment(run, read), kind.kind.c_str());
      QVERIFY2(!read.additions, kind.kind.c_str());
    }
  }

  void separate_changes_merge_in_either_order() {
    const Trainable start = test::small_run();
    for (const bool accuracy_first : {false, true}) {
      const test::Folder folder;
      const std::filesystem::path path = folder / "run.h5";
      save_run(path, stepped(start, 2));
      RunWriter trainer(path);
      RunWriter classifier(path);
      const Run trained =
          with_extra(stepped({trainer.load_to_change(RunPart::model, "train"), start.data}, 3),
                     kStackExtra, 1);
      const Run classified = with_extra(classifier.load_to_change(RunPart::accuracy, "classify"),
                                        kClassificationExtra, 2);
      if (accuracy_first) classifier.save(classified);
      trainer.save(trained);
      classifier.save(classified);
      classifier.save(classified);

      const Run both = load_run(path);
      QCOMPARE(both.latest->iteration, 5);
      QVERIFY(both.checkpoint && *both.checkpoint == *trained.checkpoint);
      QCOMPARE(mark_of(both, kStackExtra), 1);
      QCOMPARE(mark_of(both, kClassificationExtra), 2);
    }
  }

  void the_same_change_by_two_is_refused() {
    const test::Folder folder;
    const std::filesystem::path path = folder / "run.h5";
    const Trainable start = test::small_run();
    save_run(path, stepped(start, 2));
    const Run read = load_run(path);
    RunWriter late(path, read);
    RunWriter(path, read).save(with_extra(stepped({read, start.data}, 5), kStackExtra, 1));

    QVERIFY(test::refusal([&] { late.save(stepped({read, start.data}, 1)); }).contains("trained"));
    QVERIFY(test::refusal([&] { late.save(with_extra(read, kStackExtra, 2)); }).contains("stack"));
    QCOMPARE(load_run(path).latest->iteration, 7);
    QCOMPARE(mark_of(load_run(path), kStackExtra), 1);

    save_run(path, stepped(test::small_run({"train.seed=5"}), 9), Existing::overwrite);
    const Run classified = with_extra(read, kClassificationExtra, 3);
    QVERIFY(test::refusal([&] { late.save(classified); }).contains("replaced"));
  }

  void a_single_save_replaces_only_itself_and_never_a_held_file() {
    const test::Folder folder;
    const std::filesystem::path path = folder / "run.h5";
    const Run run = stepped(test::small_run(), 2);
    const Run other = stepped(test::small_run(), 3);
    save_run(path, run);
    save_run(path, run);
    QVERIFY_THROWS_EXCEPTION(FileExists, save_run(path, other));
    RunWriter holder(path);
    holder.load_to_change(RunPart::model, "train");
    QVERIFY(test::refusal([&] { save_run(path, other, Existing::overwrite); }).contains("held by"));
    QCOMPARE(load_run(path).latest->iteration, 2);
  }

  void hdf5_has_one_thread_at_a_time() {
    const test::Folder folder;
    const Run run = stepped(test::small_run(), 1);
    save_run(folder / "run.h5", run);
    std::atomic<int> finished = 0;
    std::vector<std::jthread> threads;
    {
      const Hdf5Lock lock;
      threads.emplace_back([&] { finished += load_run(folder / "run.h5").latest->iteration; });
      threads.emplace_back([&] { save_run(folder / "other.h5", run), ++finished; });
      threads.emplace_back([&] {
        finished += test::refusal([&] { open_image_file(folder / "run.h5"); }).contains("run file");
      });
      QTest::qSleep(200);
      QCOMPARE(finished, 0);
    }
    threads.clear();
    QCOMPARE(finished, 3);
  }
};

PATCHSCOPE_TEST(RunWriterTest)

}  // namespace patchscope

#include "run_writer_test.moc"
