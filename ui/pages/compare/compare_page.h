#pragma once

#include <QPushButton>
#include <tuple>

#include "ui/pages/compare/comparison_card.h"
#include "ui/pages/compare/run_queue.h"
#include "ui/pages/compare/run_table.h"
#include "ui/pages/page.h"
#include "ui/widgets/notice.h"

namespace patchscope {

/// All the open runs together, and the ways to get more: open, fork and queue.
class ComparePage : public Page {
 public:
  explicit ComparePage(Workspace& workspace);

 protected:
  void refresh() override;

 private:
  /// What the standings depend on, for one run.
  using Basis = std::tuple<std::string, std::shared_ptr<const RunPatches>,
                           std::shared_ptr<const StoredEvaluation>, const Evaluation*>;

  void lay_out();
  QPushButton* add_button(QLayout& row, const QString& name, const QString& label,
                          const QString& tip);
  void update_views();
  void update_standings(const std::vector<ComparedRun>& runs, int reference);
  void update_queue_status();
  void evaluate_all();
  void evaluate_next();
  void open_queue_dialog();

  RunTable* table_;
  ComparisonCard* pictures_;
  QComboBox* reference_;
  QComboBox* unit_;
  QLabel* obstacles_;
  Notice* notice_;
  QPushButton* evaluate_ = nullptr;
  QPushButton* fork_ = nullptr;
  QPushButton* enqueue_ = nullptr;
  QPushButton* clear_queue_ = nullptr;
  QPushButton* export_ = nullptr;
  ElidedLabel* queue_status_;

  QTimer pace_;
  Standings standings_;
  std::tuple<std::vector<Basis>, int, int> standings_basis_;
  Job evaluating_;
  std::deque<QPointer<Document>> unevaluated_;
  RunQueue queue_;
};

}  // namespace patchscope
