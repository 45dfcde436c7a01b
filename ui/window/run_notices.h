#pragma once

#include <QBoxLayout>
#include <QPointer>

#include "ui/state/workspace.h"
#include "ui/widgets/notice.h"

namespace patchscope {

/// What one run has to tell the user, shown while it is the current one: that its data are loading
/// or have moved, that it met a problem, or that settings wait for a reset. It ends with the run.
class RunNotices : public QWidget {
 public:
  /// Another run's problems also go to `general`, with a way to reach that run.
  RunNotices(Workspace& workspace, Document& document, Notice& general);

 private:
  void refresh();
  void report(const QString& problem);
  void offer_weights(const SnapshotPtr& before);
  void ask_for_data(const QString& message);

  Workspace& workspace_;
  Document& document_;
  Notice& general_;
  QWidget* loading_;
  Notice* message_;
  Notice* reset_;
};

}  // namespace patchscope
