#pragma once

#include "ui/state/document.h"

namespace patchscope {

/// Keeps a document up to date with a run file that another process writes. It looks at the file's
/// time, because a cluster's file systems send no notifications. The document owns it.
class FileWatch : public QObject {
  Q_OBJECT

 public:
  /// `written` is the file's time from before it was read.
  FileWatch(Document& document, std::filesystem::file_time_type written = {});

 private:
  void look();

  Document& document_;
  std::filesystem::file_time_type written_;
  QTimer ticks_;
  Job reading_;
};

}  // namespace patchscope
