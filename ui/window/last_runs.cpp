#include "ui/window/last_runs.h"

#include <QSettings>

#include "ui/state/open_study.h"
#include "ui/text.h"

namespace patchscope {

LastRuns LastRuns::recall() {
  const QSettings stored;
  return {stored.value("last/files").toStringList(), stored.value("last/current").toString(),
          stored.value("last/study").toString(), stored.value("last/comparison").toMap()};
}

void LastRuns::remember(const Workspace& workspace) {
  LastRuns last;
  for (const Document* document : workspace.documents()) {
    if (document->file().empty()) continue;
    last.files << to_qt(absolute(document->file()).string());
    if (document == workspace.current()) last.current = last.files.back();
  }
  if (workspace.study()) last.study = to_qt(workspace.study()->study().folder.string());
  if (last.empty()) return;
  QSettings stored;
  stored.setValue("last/files", last.files);
  stored.setValue("last/current", last.current);
  stored.setValue("last/study", last.study);
  stored.setValue("last/comparison", workspace.comparison());
}

}  // namespace patchscope
