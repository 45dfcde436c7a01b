#include "core/config/schema.h"

#include <cmath>
#include <set>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/models/family.h"
#include "core/numeric/random.h"
#include "tests/core/data/made_data.h"
#include "tests/support/suite.h"

namespace patchscope {

class SchemaTest : public QObject {
  Q_OBJECT

  test::Folder folder_;

  Settings from_file(const std::string& text) const {
    write_file(folder_ / "my settings.toml", text);
    return resolve({read_settings_file(folder_ / "my settings.toml")});
  }

  /// Numbers are often at an end of their range, and text has characters that need quoting.
  static Value random_value(const Setting& setting, Random& random) {
    if (std::holds_alternative<bool>(setting.initial)) return random.below(2) == 1;
    if (!setting.choices.empty()) return setting.choices[random.below(std::ssize(setting.choices))];
    if (std::holds_alternative<std::string>(setting.initial)) {
      const std::vector<std::string> pieces = {"a",  "Z",  "0", "1.5", "true", " ", "\t", "\n",
                                               "\"", "\\", "'", "#",   "=",    "[", "é",  "Ψ"};
      std::string text;
      for (int n = random.below(6); n > 0; --n) text += pieces[random.below(std::ssize(pieces))];
      return text;
    }
    const double positions[] = {0, 1, random.uniform(), std::pow(random.uniform(), 20.0)};
    const double number = std::lerp(setting.low, setting.high, positions[random.below(4)]);
    if (std::holds_alternative<double>(setting.initial)) return number;
    return static_cast<std::int64_t>(number);
  }

  static std::vector<Settings> random_settings() {
    constexpr int kTrials = 40;
    std::vector<Settings> all;
    for (const Family& kind : families()) {
      Random random(1, kind.kind);
      for (int trial = 0; trial < kTrials; ++trial) {
        Settings& settings = all.emplace_back();
        for (const Setting& setting : declarations(kind.kind)) {
          settings.set(setting.key, random_value(setting, random));
        }
        settings.set("model.kind", kind.kind);
      }
    }
    return all;
  }

 private slots:
  void every_declaration_is_sound() {
    for (const Family& kind : families()) {
      std::set<std::string> keys;
      for (const Setting& setting : declarations(kind.kind)) {
        QVERIFY2(keys.insert(setting.key).second, setting.key.c_str());
        QVERIFY2(!setting.label.empty() && !setting.help.empty(), setting.key.c_str());
        QVERIFY2(parsed(setting, to_text(setting.initial)) == setting.initial, setting.key.c_str());
      }
    }
  }

  void every_preset_resolves_and_reads_back_from_toml() {
    QVERIFY(presets().size() >= 5);
    for (const Preset& preset : presets()) {
      const Settings settings =
          with_value(preset_settings(preset.name), "data.variable", "a \"b\"\\\n'é");
      QVERIFY2(from_file(to_toml(settings)) == settings, preset.name.c_str());
    }
  }

  void any_valid_value_reads_back_from_its_text() {
    for (const Settings& settings : random_settings()) {
      std::vector<std::string> assignments;
      for (const auto& [key, value] : settings.values) {
        const Setting& setting = declaration(settings.text("model.kind"), key);
        QVERIFY2(parsed(setting, to_text(value)) == value, (key + "=" + to_text(value)).c_str());
        assignments.push_back(key + "='" + to_text(value) + "'");
      }
      QVERIFY2(resolve({assignment_layer(assignments)}) == settings, to_toml(settings).c_str());
    }
  }

  void any_valid_settings_read_back_from_toml() {
    for (const Settings& settings : random_settings()) {
      QVERIFY2(from_file(to_toml(settings)) == settings, to_toml(settings).c_str());
    }
  }

  void another_kind_brings_its_defaults_and_keeps_the_data_keys() {
    const Settings settings = resolve(
        {preset_layer("vanhateren"), assignment_layer({"train.seed=4", "model.kind = \"mogsm\""})});
    QVERIFY(settings.flag("data.log"));
    QCOMPARE(settings.integer("train.seed"), 4);
    QVERIFY(settings.at("model.size") == declaration("mogsm", "model.size").initial);
    QVERIFY(!settings.contains("model.prior"));
  }

  void a_file_from_windows_reads_as_a_clean_one() {
    QVERIFY(from_file("\xEF\xBB\xBF# mine\r\n[model]\r\nsigma = 0.5\r\nsize = 1e2\r\n") ==
            from_file("model.sigma = 0.5\nmodel.size = 100"));
  }

  void choices_may_have_capitals() {
    QVERIFY(from_file("model.kind = 'Bilinear'\ndata.whitening = 'ZCA'") ==
            from_file("data.whitening = 'zca'"));
  }

  void mistakes_are_named_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("hint");
    QTest::newRow("empty") << ""
                           << "is empty";
    QTest::newRow("misspelt") << "model.simga = 1"
                              << "nearest is model.sigma";
    QTest::newRow("no table") << "sigma = 1"
                              << "nearest is model.sigma";
    QTest::newRow("wrong table") << "[model]\npatch_size = 8"
                                 << "nearest is data.patch_size";
    QTest::newRow("American") << "data.color = true"
                              << "nearest is data.colour";
    QTest::newRow("other kind") << "model.scales = 3"
                                << "but of gsm, mogsm";
    QTest::newRow("range") << "model.sigma = 1e9"
                           << "model.sigma should be a number from";
    QTest::newRow("NaN") << "model.sigma = nan"
                         << "model.sigma should be a number from";
    QTest::newRow("choice") << "model.prior = 'cauchy'"
                            << "one of learned-contrast";
    QTest::newRow("kind") << "model.kind = 'rbm'"
                          << "one of bilinear";
    QTest::newRow("comma") << "model.sigma = '0,5'"
                           << "a point for decimals";
    QTest::newRow("bare comma") << "\nmodel.sigma = 0,5"
                                << "line 2";
    QTest::newRow("list") << "model.size = [1, 2]"
                          << "model.size should be one number";
    QTest::newRow("twice") << "'model.size' = 1\nmodel.size = 2"
                           << "set twice";
  }

  void mistakes_are_named() {
    QFETCH(QString, text);
    QFETCH(QString, hint);
    const QString message = test::refusal([&] { from_file(text.toStdString()); });
    QVERIFY2(message.contains(hint) && message.contains("my settings.toml"), qPrintable(message));
  }

  void any_assignment_is_valid_or_refused() {
    const std::vector<Setting>& declared = declarations("bilinear");
    const std::string alphabet = "0123456789+-.,eE= \"'truenaif\xff";
    Random random(1, "assignments");
    int accepted = 0;
    for (int trial = 0; trial < 3000; ++trial) {
      const Setting& setting = declared[random.below(std::ssize(declared))];
      std::string text = setting.key + "=";
      for (int n = random.below(5); n > 0; --n)
        text += alphabet[random.below(std::ssize(alphabet))];
      try {
        const Value value = resolve({assignment_layer({text})}).at(setting.key);
        QVERIFY2(checked(setting, value) == value, text.c_str());
        ++accepted;
      } catch (const InputError& error) {
        QVERIFY2(QString(error.what()).contains(setting.key.c_str()), error.what());
      }
    }
    QVERIFY(accepted > 100);
  }
};

PATCHSCOPE_TEST(SchemaTest)

}  // namespace patchscope

#include "schema_test.moc"
