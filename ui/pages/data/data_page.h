#pragma once

#include <QListWidget>
#include <QPushButton>
#include <QTreeView>

#include "ui/pages/data/file_table.h"
#include "ui/pages/data/path_chooser.h"
#include "ui/pages/data/reading_chooser.h"
#include "ui/pages/figure_view.h"
#include "ui/pages/page.h"
#include "ui/widgets/card.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/settings_form.h"

namespace patchscope {

/// The files, what each step does to their patches, and the `data.*` settings.
class DataPage : public Page {
 public:
  explicit DataPage(Workspace& workspace);

  bool applies(const Document& document) const override;

 private:
  void restart() override;
  void refresh() override;

  Card* make_files_card();
  void read_again();
  void show_dataset(const Dataset& data);
  void show_memory();
  void show_readings();

  PathChooser* paths_;
  SettingsForm* form_;
  QLabel* memory_;
  QPushButton* reload_;
  Notice* notice_;
  QListWidget* thumbnails_;
  QTreeView* table_;
  FileTable* table_model_;
  ReadingChooser* readings_;
  Card* files_card_;
  FigureView* stages_;
  FigureView* histogram_;
  FigureView* eigenvalues_;

  std::vector<FileReport> files_;
  std::optional<Settings> estimated_for_;
  Job reading_;
  Job glancing_;
  Job drawing_;
};

}  // namespace patchscope
