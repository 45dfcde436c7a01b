#pragma once

#include <cstdint>
#include <string>

#include "core/data/formats/array.h"

// Reading one data set of an open HDF5 file. These take the lock, and throw InputError.

namespace patchscope {

/// As the file stores it, with the slowest axis first.
ArrayShape hdf5_shape(std::int64_t set);

/// Entries at the end of the first axis that were never written are left out, unless
/// `as_version_1`. The lock is released between slabs, so that other threads can save their runs.
Array read_hdf5_numbers(std::int64_t set, const std::string& name, bool as_version_1,
                        const Progress& progress);

std::vector<std::string> read_hdf5_strings(std::int64_t set, const std::string& name);

/// Why the last call failed: the file is damaged, or is newer than this HDF5 library.
InputError hdf5_failure();

/// Read-only, and without file locks, so that a file which h5py has open can be read.
std::int64_t open_hdf5_data(const std::string& path);

}  // namespace patchscope
