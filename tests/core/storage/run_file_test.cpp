#include "core/storage/run_file.h"

#include <QProcess>
#include <algorithm>
#include <clocale>
#include <cmath>

#include "core/config/schema.h"
#include "core/numeric/random.h"
#include "tests/core/data/made_data.h"
#include "tests/core/training/small_run.h"
#include "tests/support/suite.h"

namespace patchscope {

class RunFileTest : public QObject {
  Q_OBJECT

  /// With something in every field.
  static Run full_run() {
    Runner runner(test::small_run(), {.side_share = 0});
    Run run;
    test::train_for(runner, run, 5);
    runner.change("model.sigma", 0.25);
    runner.change("train.freeze_psi", true);
    test::train_for(runner, run, 5);
    runner.fork();
    run = *test::await(runner, run, Event::Kind::forked).run;
    run.name = "Gábor’s <run>";
    run.data = {{"/data/été"}, {"/a", "/b c"}};
    run.likelihood = {{5, 0.5, -20.25, 1.5}};
    run.baselines = {{"gsm", "Gaussian scale mixture", -21.5}};
    run.evaluation = run.stamped({.per_item = std::vector<double>(16, -19.5),
                                  .log_likelihood = -19.5,
                                  .bias = Bias::understates,
                                  .last_change = 0.125,
                                  .cross_check = CrossCheck{.method = "reverse", .agrees = true},
                                  .verdict = "Settled."});
    run.extras["stack"] = std::make_shared<Record>(Record{
        Settings().set("layers", 1).set("note", ""), {{"W", Matrix(2, 3, 0.5)}}, {{"b", {}}}});
    return run;
  }

  static std::string random_text(Random& random) {
    constexpr std::array kPieces{"a", " ", "\n", "\"", "/", "é", "Ψ", "🙂", "true", "1.5"};
    std::string text = "x";
    for (int i = random.below(8); i > 0; --i) text += kPieces[random.below(kPieces.size())];
    return text;
  }

  /// Of any shape, with rows or columns of 0 or 1 among them, and numbers of any magnitude.
  static Record random_record(Random& random) {
    Record record;
    for (int i = 0; i < 6; ++i) {
      const std::string name = std::to_string(i);
      const float magnitude = std::pow(10.F, random.below(70) - 35.F);
      const int rows = random.below(4);
      record.matrices["m" + name] = random.normal_matrix(rows, random.below(4), magnitude);
      record.vectors["v" + name].assign(random.below(3), magnitude * random.normal());
      const std::array<Value, 4> values{random.below(2) == 0,
                                        -(std::int64_t{1} << random.below(63)), magnitude / 3.0,
                                        random_text(random)};
      record.attributes.set("a" + name, values[random.below(values.size())]);
    }
    return record;
  }

  static void check_round_trip(const Run& run) {
    const test::Folder folder;
    save_run(folder / "run.h5", run);
    QVERIFY(is_run_file(folder / "run.h5"));
    const Run read = load_run(folder / "run.h5");
    QCOMPARE(read.name, run.name);
    QVERIFY(read.settings() == run.settings());
    QVERIFY(read.initial_settings() == run.initial_settings());
    QVERIFY(read.model().record() == run.model().record());
    QVERIFY(read.truth->record() == run.truth->record());
    QVERIFY(*read.preprocess == *run.preprocess);
    QVERIFY(read.patches->held_out == run.patches->held_out);
    QVERIFY(read.data == run.data);
    QVERIFY(read.plans == run.plans);
    QVERIFY(*read.checkpoint == *run.checkpoint);
    QVERIFY(*read.extras.at("stack") == *run.extras.at("stack"));
    QCOMPARE(read.likelihood.at(0).mean, -20.25);
    QCOMPARE(read.baselines.at(0).title, "Gaussian scale mixture");
    QCOMPARE(read.curves.size(), run.curves.size());
    QVERIFY(read.curves.at(0).values == run.curves.at(0).values);
    QCOMPARE(read.history.size(), run.history.size());
    for (std::size_t i = 0; i < run.history.size(); ++i) {
      QVERIFY(read.history[i]->settings == run.history[i]->settings);
      QVERIFY(read.history[i]->model->record() == run.history[i]->model->record());
    }
    const Evaluation* evaluation = read.current_evaluation();
    QVERIFY(evaluation);
    QCOMPARE(evaluation->bias, Bias::understates);
    QVERIFY(evaluation->last_change == 0.125);
    QCOMPARE(evaluation->cross_check.value_or(CrossCheck{}).method, "reverse");
  }

 private slots:
  void cleanup() { std::setlocale(LC_ALL, "C.UTF-8"); }

  void a_run_reads_back_as_it_was() { check_round_trip(full_run()); }

  void random_records_and_logs_read_back_exactly() {
    const test::Folder folder;
    Run run = full_run();
    for (int seed = 0; seed < 12; ++seed) {
      Random random(seed, "run file");
      run.name = random_text(random);
      run.checkpoint = std::make_shared<Record>(random_record(random));
      run.extras["stack"] = std::make_shared<Record>(random_record(random));
      run.likelihood.resize(random.below(5));
      for (LikelihoodPoint& point : run.likelihood) {
        point = {random.below(10), random.uniform() / 3.0, random.normal() / 3.0, 0};
      }
      const std::filesystem::path file = folder / (std::to_string(seed) + ".h5");
      save_run(file, run);
      const Run read = load_run(file);
      QCOMPARE(read.name, run.name);
      QVERIFY(*read.checkpoint == *run.checkpoint);
      QVERIFY(*read.extras.at("stack") == *run.extras.at("stack"));
      QVERIFY(std::ranges::equal(read.likelihood, run.likelihood, {}, &LikelihoodPoint::mean,
                                 &LikelihoodPoint::mean));
    }
  }

  void lighter_readings_leave_out_the_bulk() {
    const test::Folder folder;
    save_run(folder / "run.h5", full_run());
    const Run viewed = load_run(folder / "run.h5", Reading::for_viewing);
    QVERIFY(!viewed.checkpoint && !viewed.history.empty());
    QVERIFY(load_run(folder / "run.h5", Reading::latest).history.empty());
  }

  void decimal_commas_change_nothing() {
    const Run usual = full_run();
    const test::Folder locales;
    const QString compiled = QString::fromStdString(locales / "de_DE");
    QCOMPARE(QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", compiled}), 0);
    qputenv("LOCPATH", locales.path().c_str());
    QVERIFY(std::setlocale(LC_ALL, "de_DE"));
    qunsetenv("LOCPATH");
    QCOMPARE(std::localeconv()->decimal_point, ",");

    const Run german = full_run();
    QVERIFY(german.model().record() == usual.model().record());
    check_round_trip(german);
    QVERIFY(to_toml(german.settings()).find("sigma = 0.25\n") != std::string::npos);
    QCOMPARE(with_value(german.settings(), "model.sigma", "0.5").number("model.sigma"), 0.5);
  }
};

PATCHSCOPE_TEST(RunFileTest)

}  // namespace patchscope

#include "run_file_test.moc"
