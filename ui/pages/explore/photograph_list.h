#pragma once

#include <QComboBox>

#include "ui/figures/views/photograph_views.h"
#include "ui/state/job.h"

namespace patchscope {

/// Offers a run's photographs, the bundled ones and any that the user opens, and reads the chosen
/// one.
class PhotographList : public QWidget {
  Q_OBJECT

 public:
  PhotographList();

  /// Lists this run's, and reads the first.
  void list_for(const Run& run);
  void clear();

 signals:
  void loaded(const patchscope::Photograph& photograph);

 private:
  void add(const std::filesystem::path& file);
  void load(int index);

  QComboBox* names_ = new QComboBox;
  std::optional<Run> run_;
  std::vector<std::filesystem::path> files_;
  Job loading_;
};

}  // namespace patchscope
