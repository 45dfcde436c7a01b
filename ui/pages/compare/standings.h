#pragma once

#include <string>
#include <vector>

#include "core/export/table.h"
#include "ui/figures/views/comparison_views.h"

namespace patchscope {

/// How some runs stand against one of them, by the evaluations that they have so far.
struct Standings {
  /// A run's cells in the likelihood table. All are empty until it has been evaluated.
  struct Row {
    std::string rank;
    std::string likelihood;
    std::string gain;
    std::string estimator_error;
    std::string note;
    std::string obstacle;  ///< Why it does not compare with the reference, evaluated or not.
  };
  std::vector<Row> rows;  ///< In the order of the runs.
  Table table;            ///< For export: the evaluated runs, best first.
};

Standings standings(const std::vector<ComparedRun>& runs, int reference, LikelihoodUnit unit);

}  // namespace patchscope
