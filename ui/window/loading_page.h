#pragma once

#include <QHash>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>

#include "ui/pages/data/reading_chooser.h"
#include "ui/state/workspace.h"
#include "ui/widgets/settings_form.h"

namespace patchscope {

/// Stands in for the pages until the current run has a model: progress while its data load and, if
/// that fails, the settings that the refusal names.
class LoadingPage : public QScrollArea {
 public:
  explicit LoadingPage(Workspace& workspace);

 private:
  void watch_current();
  void refresh();

  Workspace& workspace_;
  QLabel* heading_;
  QProgressBar* progress_;
  QPushButton* cancel_;
  QWidget* remedy_;
  QLabel* advice_;
  QWidget* settings_card_;
  ReadingChooser* readings_;
  SettingsForm* form_;
  QMetaObject::Connection watching_;
  QHash<const Document*, QString> refusals_;
};

}  // namespace patchscope
