#pragma once

#include <string>
#include <vector>

#include "core/export/table.h"
#include "core/run/run.h"

// A run in words and tables, for a report.

namespace patchscope {

struct Methods {
  std::string text;                     ///< One paragraph, which cites by number: "[1]".
  std::vector<std::string> references;  ///< Each begins with its number.
};

/// How the run's latest model was made and, if `evaluation` is given, scored.
Methods describe_methods(const Run& run, const Evaluation* evaluation);

/// The files, the patches and the whitening.
Table data_table(const Run& run);
/// Those that have an effect, with their latest values.
Table settings_table(const Run& run);
Table changes_table(const Run& run);
/// The model's log-likelihood, and the baselines'.
Table likelihood_table(const Run& run, const Evaluation& evaluation);

}  // namespace patchscope
