#include "core/data/formats/hdf5_id.h"

#include <hdf5.h>

#include "core/base/error.h"

namespace patchscope {

Hdf5Lock::Hdf5Lock() {
  static std::recursive_mutex mutex;
  lock_ = std::unique_lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Id::Hdf5Id(std::int64_t id, const std::string& what) : id_(id) {
  if (id >= 0) return;
  throw InputError(what.empty() ? "The file is truncated or damaged, or is not HDF5."
                                : what + " is missing or damaged.");
}

Hdf5Id::~Hdf5Id() {
  const Hdf5Lock lock;
  H5Idec_ref(id_);
}

}  // namespace patchscope
