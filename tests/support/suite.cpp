#include "tests/support/suite.h"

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
  return QTest::qExec(test.get(), argc - 1, argv + 1);
}
