#pragma once

#include <cstdint>
#include <string>

namespace patchscope {

/// Most builds of HDF5 are not thread-safe, so every call to it is made while one of these lives.
/// A thread may hold several. HDF5 prints no errors meanwhile.
class Hdf5Lock {
 public:
  Hdf5Lock();
  ~Hdf5Lock();
  Hdf5Lock(const Hdf5Lock&) = delete;
  Hdf5Lock& operator=(const Hdf5Lock&) = delete;
};

/// Any of HDF5's identifiers, which is released on leaving the scope.
class Hdf5Id {
 public:
  /// Throws InputError if the call that gave `id` failed. It names `what`, if that is given.
  explicit Hdf5Id(std::int64_t id, const std::string& what = {});
  ~Hdf5Id();
  Hdf5Id(const Hdf5Id&) = delete;
  Hdf5Id& operator=(const Hdf5Id&) = delete;

  operator std::int64_t() const { return id_; }

 private:
  std::int64_t id_;
};

}  // namespace patchscope
