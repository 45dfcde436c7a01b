#include "core/data/formats/hdf5_id.h"

#include <hdf5.h>

#include <mutex>

#include "core/base/error.h"

namespace patchscope {
namespace {

std::recursive_mutex hdf5_mutex;
int hdf5_lock_count = 0;

/// The program around the library may use HDF5 too, and gets its error handler back.
H5E_auto2_t outer_handler = nullptr;
void* outer_handler_data = nullptr;

}  // namespace

Hdf5Lock::Hdf5Lock() {
  hdf5_mutex.lock();
  if (hdf5_lock_count++ > 0) return;
  H5Eget_auto2(H5E_DEFAULT, &outer_handler, &outer_handler_data);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Lock::~Hdf5Lock() {
  if (--hdf5_lock_count == 0) H5Eset_auto2(H5E_DEFAULT, outer_handler, outer_handler_data);
  hdf5_mutex.unlock();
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
