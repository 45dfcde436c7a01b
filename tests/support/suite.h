#pragma once

#include <QTest>
#include <filesystem>

namespace patchscope::test {

/// Makes a test class runnable under its file's name: `core_tests settings_test [FUNCTION...]`.
bool enrol(const char* file, QObject* (*make)()) noexcept;

/// The root of the checkout.
std::filesystem::path source_dir();

}  // namespace patchscope::test

#define PATCHSCOPE_TEST(Class)                     \
  [[maybe_unused]] const bool k##Class##Enrolled = \
      ::patchscope::test::enrol(__FILE__, []() -> QObject* { return new (Class); });

#define COMPARE_NEAR(actual, expected, tolerance)                                        \
  do {                                                                                   \
    const double actual_value = (actual);                                                \
    const double expected_value = (expected);                                            \
    QVERIFY2(qAbs(actual_value - expected_value) <= (tolerance),                         \
             qPrintable(QString("%1 is not %2").arg(actual_value).arg(expected_value))); \
  } while (false)
