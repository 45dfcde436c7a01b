#pragma once

#include <QLabel>
#include <QPushButton>

#include "ui/pages/explore/explore_page.h"

namespace patchscope {

/// Judges the selected coupling against what learning finds by chance. It measures that level by
/// itself once training rests, and on request while it runs. Other groupings show nothing.
class ChanceLine : public ExplorePage {
 public:
  explicit ChanceLine(Workspace& workspace);

 private:
  void restart() override;
  void ask() override;
  void measure();

  QWidget* row_ = new QWidget;
  QLabel* verdict_;
  QPushButton* button_;
  Job job_;
  bool measured_ = false;
  QString judgement_;
};

}  // namespace patchscope
