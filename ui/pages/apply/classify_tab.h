#pragma once

#include <QPushButton>

#include "core/analysis/classifiers/classification.h"
#include "ui/pages/apply/own_form.h"
#include "ui/pages/data/path_chooser.h"
#include "ui/pages/figure_view.h"
#include "ui/pages/page.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/segments.h"

namespace patchscope {

/// Features of labelled images: writing them, stacking RBMs on them and classifying by them.
class ClassifyTab : public Page {
 public:
  explicit ClassifyTab(Workspace& workspace);

  bool applies(const Document& document) const override;

 private:
  void restart() override;
  void refresh() override;

  QWidget* make_controls();
  QBoxLayout* make_results();
  /// Says so if there are none.
  bool has_images();
  void start_writing();
  void start_stacking();
  void start_classifying();
  void show_result();
  void show_notes(const QString& first, const std::vector<std::string>& notes);

  PathChooser* paths_;
  OwnForm* features_;
  OwnForm* stack_;
  OwnForm* classifier_;
  QPushButton* train_stack_;
  QLabel* stack_state_;
  Notice* notice_;
  QLabel* headline_;
  QLabel* details_;
  Segments* confusion_kind_;
  FigureView* confusion_;
  FigureView* mistakes_;
  FigureView* runs_;

  std::shared_ptr<const Classification> result_;
  Job writing_;
  Job stacking_;
  Job classifying_;
};

}  // namespace patchscope
