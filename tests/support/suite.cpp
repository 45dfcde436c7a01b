#include "tests/support/suite.h"

#include <QMetaMethod>
#include <QStandardPaths>
#include <map>
#include <memory>
#include <string>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

namespace patchscope::test {
namespace {

std::map<std::string, QObject* (*)()>& enrolled() {
  static std::map<std::string, QObject* (*)()> tests;
  return tests;
}

/// Qt Test takes a slot named …_data for another's table, and silently leaves it out.
void require_every_slot_runs(const QMetaObject& test) {
  for (int i = test.methodOffset(); i < test.methodCount(); ++i) {
    const QByteArray name = test.method(i).name();
    if (!name.endsWith("_data") || name == "initTestCase_data") continue;
    if (test.indexOfSlot(name.chopped(5) + "()") < 0) qFatal("%s would never run", name.data());
  }
}

}  // namespace

bool enrol(const char* file, QObject* (*make)()) noexcept {
  return enrolled().emplace(std::filesystem::path(file).stem(), make).second;
}

std::filesystem::path source_dir() {
  const std::filesystem::path programs = QCoreApplication::applicationDirPath().toStdString();
  return std::filesystem::canonical(programs / PATCHSCOPE_SOURCE_DIR);
}

}  // namespace patchscope::test

int main(int argc, char** argv) {
  const Application application(argc, argv);
  QStandardPaths::setTestModeEnabled(true);
  const auto& tests = patchscope::test::enrolled();
  const auto chosen = argc > 1 ? tests.find(argv[1]) : tests.end();
  if (chosen == tests.end()) {
    qInfo("Name one of these tests:");
    for (const auto& [name, make] : tests) qInfo("  %s", name.c_str());
    return 2;
  }
  const std::unique_ptr<QObject> test(chosen->second());
  patchscope::test::require_every_slot_runs(*test->metaObject());
  return QTest::qExec(test.get(), argc - 1, argv + 1);
}
