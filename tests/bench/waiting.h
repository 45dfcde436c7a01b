#pragma once

#include <fmt/format.h>

#include <QElapsedTimer>
#include <QEventLoop>
#include <QTimer>
#include <cstdlib>
#include <functional>

#include "ui/state/document.h"

// Waiting while the window runs, and holding what was measured against a target.

namespace patchscope {

inline double elapsed_ms(const QElapsedTimer& clock) { return clock.nsecsElapsed() / 1e6; }

inline void pass_time(double seconds) {
  QEventLoop loop;
  QTimer::singleShot(qRound(1000 * seconds), &loop, &QEventLoop::quit);
  loop.exec();
}

inline double milliseconds_until(const std::function<bool()>& condition) {
  QElapsedTimer clock;
  clock.start();
  while (!condition()) pass_time(0.001);
  return elapsed_ms(clock);
}

/// Returns with the first model. If none can come, it ends the program with the reason.
inline void start_training(Document& document) {
  const QObject until_then;
  QObject::connect(&document, &Document::problem, &until_then, [](const QString& message) {
    fmt::print(stderr, "{}\n", message.toStdString());
    std::_Exit(1);
  });
  document.train();
  milliseconds_until([&document] { return document.has_model(); });
}

inline bool report(std::string_view what, double value, double target, bool at_least) {
  const bool met = at_least ? value >= target : value <= target;
  fmt::print("{:<44}{:8.1f}   {} {:g}{}\n", what, value, at_least ? "≥" : "≤", target,
             met ? "" : "   MISSED");
  return met;
}

}  // namespace patchscope
