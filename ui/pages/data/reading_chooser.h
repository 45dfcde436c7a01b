#pragma once

#include <QWidget>

#include "core/base/settings.h"
#include "core/data/input_file.h"
#include "ui/state/job.h"

class QLabel;
class QListWidget;

namespace patchscope {

/// A thumbnail for each way to read a file of arrays. The user picks the one that looks right.
class ReadingChooser : public QWidget {
  Q_OBJECT

 public:
  ReadingChooser();

  /// Reads the data in the background, unless it is showing them already.
  void show_data(const Paths& paths, const Settings& settings);

 signals:
  /// How many readings there are to choose from.
  void found(int count);
  /// `settings` are those given to show_data(), changed to pick the reading.
  void chosen(const patchscope::Settings& settings);

 private:
  QLabel* hint_;
  QListWidget* list_;
  Paths paths_;
  Settings settings_;
  std::vector<Settings> choices_;
  Job reading_;
};

}  // namespace patchscope
