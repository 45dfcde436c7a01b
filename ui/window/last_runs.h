#pragma once

#include <QStringList>
#include <QVariantMap>

#include "ui/state/workspace.h"

namespace patchscope {

/// What was open when the window last closed, or when all runs were last saved.
struct LastRuns {
  QStringList files;
  QString current;
  QString study;
  QVariantMap comparison;

  static LastRuns recall();
  /// Does nothing if no open run has a file and no study is open.
  static void remember(const Workspace& workspace);

  bool empty() const { return files.empty() && study.isEmpty(); }
};

}  // namespace patchscope
