#pragma once

#include <QPushButton>
#include <deque>

#include "ui/pages/compare/comparison_card.h"
#include "ui/pages/compare/run_table.h"
#include "ui/pages/page.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/notice.h"

namespace patchscope {

/// The open runs or the open study, pooled by condition, and the ways to get more runs.
class ComparePage : public Page {
 public:
  explicit ComparePage(Workspace& workspace);

 protected:
  void refresh() override;

 private:
  QLayout* make_actions();
  QPushButton* add_button(QLayout& row, const QString& name, const QString& label,
                          const QString& tip);
  QMenu* make_export_menu();

  void follow_study();
  bool shows_study() const;
  void update_views();
  int selected_condition() const;
  int reference_condition() const;
  bool is_ticked(int condition) const;
  void update_pictures(int reference);
  void keep_choices();
  void restore_choices();

  std::vector<Document*> unmeasured_documents() const;
  void evaluate_next();
  void open_queue_dialog(const PathList& other_images);

  Segments* scope_;
  RunTable* table_;
  ComparisonCard* pictures_;
  QComboBox* reference_;
  QComboBox* unit_;
  QWidget* study_bar_;
  Notice* notice_;
  QPushButton* evaluate_ = nullptr;
  QPushButton* fork_ = nullptr;
  QPushButton* enqueue_ = nullptr;
  QPushButton* other_images_ = nullptr;

  QTimer pace_;
  QPointer<QObject> followed_study_;
  Roster roster_;
  std::vector<Standing> standings_;
  std::pair<Fingerprint, int> standings_basis_;
  std::string chosen_reference_;  ///< By the user. If empty, each set has its first.
  std::string clicked_;           ///< The condition of a study whose row was clicked last.
  Job evaluating_;
  std::deque<QPointer<Document>> unevaluated_;
};

}  // namespace patchscope
