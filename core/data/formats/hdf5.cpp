#include <fmt/format.h>
#include <hdf5.h>

#include "core/data/formats/array.h"
#include "core/data/formats/hdf5_id.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

Array read_data_set(hid_t file, const std::string& name, const ArrayShape& shape) {
  const Hdf5Id set(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const Hdf5Id stored(H5Dget_type(set));
  const int stored_bytes = H5Tget_size(stored);
  // The two types that imply a full scale are kept, and HDF5 turns all others to float.
  const bool kept = H5Tget_class(stored) == H5T_INTEGER && H5Tget_sign(stored) == H5T_SGN_NONE &&
                    stored_bytes <= 2;
  Array array{.type = NumberType::native(NumberType::Kind::floating, 4), .shape = shape};
  hid_t wanted = H5T_NATIVE_FLOAT;
  if (kept) {
    array.type = NumberType::native(NumberType::Kind::unsigned_integer, stored_bytes);
    wanted = stored_bytes == 1 ? H5T_NATIVE_UINT8 : H5T_NATIVE_UINT16;
  }
  void* data = nullptr;
  array.bytes = allocate_bytes(value_count(shape) * array.type.bytes, &data);
  if (H5Dget_storage_size(set) == 0) {
    throw InputError(fmt::format("Nothing was ever written to its data set {}.", name));
  }
  if (H5Dread(set, wanted, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) < 0) {
    throw InputError(fmt::format(
        "Its data set {} is damaged, or is compressed by a filter other than gzip or szip.", name));
  }
  return array;
}

herr_t note_data_set(hid_t /*root*/, const char* name, const H5O_info_t* info, void* names) {
  if (info->type == H5O_TYPE_DATASET) {
    static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  }
  return 0;
}

/// MATLAB keeps text as 16-bit numbers, and the contents of cells in a group of its own.
bool is_matlab_bookkeeping(const std::string& name, hid_t set) {
  return name.starts_with('#') || H5Aexists(set, "MATLAB_empty") > 0 ||
         (H5Aexists(set, "MATLAB_int_decode") > 0 && H5Tget_size(Hdf5Id(H5Dget_type(set))) > 1);
}

}  // namespace

ImageFile open_hdf5(const std::filesystem::path& file, const ReadOptions& options, bool matlab) {
  const Hdf5Lock lock;
  const Hdf5Id root(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (H5Aexists(root, "format_version") > 0 && H5Lexists(root, "model", H5P_DEFAULT) > 0) {
    throw InputError("It is a run file, not data.");
  }
  std::vector<std::string> names;
  if (H5Ovisit(root, H5_INDEX_NAME, H5_ITER_INC, note_data_set, &names) < 0) {
    throw InputError("The HDF5 file is damaged.");
  }
  std::vector<NamedArray> arrays;
  for (const std::string& name : names) {
    const Hdf5Id set(H5Dopen2(root, name.c_str(), H5P_DEFAULT));
    const H5T_class_t kind = H5Tget_class(Hdf5Id(H5Dget_type(set)));
    if (kind != H5T_INTEGER && kind != H5T_FLOAT) continue;
    if (matlab && is_matlab_bookkeeping(name, set)) continue;
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int axes = H5Sget_simple_extent_dims(Hdf5Id(H5Dget_space(set)), sizes.data(), nullptr);
    ArrayShape shape(sizes.begin(), sizes.begin() + std::max(axes, 0));
    if (matlab) std::ranges::reverse(shape);
    const auto read = [&root, name, shape, matlab] {
      Array array = read_data_set(root, name, shape);
      array.column_major = array.items_last = matlab;
      return array;
    };
    arrays.push_back({name, shape, read});
  }
  return open_named_arrays(matlab ? "MATLAB" : "HDF5", arrays, options);
}

}  // namespace patchscope
