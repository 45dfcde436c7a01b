#pragma once

#include "app/command.h"
#include "core/experiment/pooling/standings.h"

namespace patchscope {

/// What `sweep` and `compare` say of conditions: `conditions` in the JSON, and tables in the text.
Report pooled_report(const std::vector<Condition>& conditions, int reference,
                     LikelihoodUnit unit = LikelihoodUnit::nats_per_patch);

/// `--match` and `--cross`, which add to such a report.
class ContrastOptions {
 public:
  void declare(Options& options);
  void add_to(Report& report, const std::vector<Condition>& conditions, int reference,
              const EvaluationOptions& evaluation, Console& console) const;

 private:
  bool match_ = false;
  bool cross_ = false;
};

}  // namespace patchscope
