#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/run/run.h"
#include "core/storage/hdf5_group.h"

// What a user has added to a run file with other tools: whatever Patchscope would not write itself.
// It is copied as it is, in any type and shape, from one save to the next.

namespace patchscope {

/// The objects and attributes that Patchscope writes for a run.
struct Inventory {
  std::set<std::string> objects;                             ///< "/model/Phi"
  std::set<std::pair<std::string, std::string>> attributes;  ///< {"/model", "kind"}
};
Inventory inventory_of(const Run& run);

/// Thinning renumbers the history, so inventories and additions name a moment by its iteration.
std::string lasting_moment_name(std::int64_t iteration);
/// Its name in the file.
std::string stored_moment_name(std::size_t index);
bool is_stored_moment_name(const std::string& name);

struct Additions {
  /// The paths of Patchscope's objects to which something was added.
  std::vector<std::string> owners;
  /// An HDF5 file whose group "N" holds what was added to owner N.
  Bytes image;
};

/// `run` is all that was read from `root`. Null if there are none. Throws InputError.
std::shared_ptr<const Additions> read_additions(const GroupReader& root, const Run& run);

/// Into a file that holds the rest of `run`. An addition whose owner is gone, or whose name
/// Patchscope now uses, goes to the same path under /displaced.
void write_additions(const GroupWriter& root, const Run& run);

}  // namespace patchscope
