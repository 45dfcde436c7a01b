#pragma once

#include <stdexcept>

#include "core/run/run.h"

// Joining what two programs have done to one run.

namespace patchscope {

/// Saving would undo another program's work. The message is a clause that says why.
class Conflict : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Whether both are one run at one point of its training.
bool same_moment(const Run& a, const Run& b);

/// Null if the run has none of that name.
std::shared_ptr<const Record> extra_of(const Run& run, const std::string& name);

/// `mine` is a copy of `base` that has since changed in memory, and `theirs` is what the file holds
/// now. Returns a run with the changes of both. Throws Conflict if both have trained, or have
/// stored different results under one name, or if `theirs` is another run.
Run merge_runs(const Run& base, const Run& mine, const Run& theirs);

}  // namespace patchscope
