#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5.h>

#include <algorithm>
#include <climits>
#include <numeric>
#include <optional>

#include "core/base/error.h"
#include "core/data/size_limits.h"
#include "core/storage/hdf5_group.h"

namespace patchscope {
namespace {

void require_read(long long status, const std::string& what) {
  if (status < 0) throw InputError(fmt::format("{} is missing or damaged.", what));
}

hid_t open_root(const std::filesystem::path& path) {
  if (H5Fis_hdf5(path.c_str()) <= 0) throw InputError("It is not an HDF5 file.");
  const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS), "The file");
  // A run file is replaced and never changed in place, and many clusters have no locks.
  H5Pset_file_locking(access, false, true);
  hid_t opened = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  // A file that the host program has open, as h5py may, must be opened with the same locking.
  if (opened < 0) opened = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  if (opened < 0) throw InputError("It is damaged or cut short.");
  return H5Gopen2(Hdf5Id(opened, "The file"), "/", H5P_DEFAULT);
}

hid_t open_root(const Bytes& image) {
  const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS), "The file");
  H5Pset_fapl_core(access, 1, false);
  H5Pset_file_image(access, const_cast<unsigned char*>(image.data()), image.size);
  const std::string name = name_for_file_in_memory();
  return H5Gopen2(Hdf5Id(H5Fopen(name.c_str(), H5F_ACC_RDONLY, access), "The file"), "/",
                  H5P_DEFAULT);
}

/// An array whose declared size has been checked.
struct StoredArray {
  StoredArray(hid_t group, const std::string& name, std::string full_name)
      : path(std::move(full_name)),
        id(H5Dopen2(group, name.c_str(), H5P_DEFAULT), path),
        type(H5Dget_type(id), path) {
    const Hdf5Id space(H5Dget_space(id), path);
    shape.resize(std::max(H5Sget_simple_extent_ndims(space), 0));
    H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    double values = H5Sget_simple_extent_type(space) == H5S_NULL ? 0 : 1;
    for (const hsize_t extent : shape) values *= extent;
    const double bytes = values * std::max(H5Tget_size(type), sizeof(float));
    // Deflate shrinks nothing more than 1,032 times, so anything beyond that was never written.
    const bool hollow = bytes > std::max(1e6, 1100.0 * H5Dget_storage_size(id));
    if (hollow || std::ranges::any_of(shape, [](hsize_t extent) { return extent > INT_MAX; })) {
      throw InputError(fmt::format("{} claims the shape ({}), but does not hold that much.", path,
                                   fmt::join(shape, ", ")));
    }
    check_memory(bytes, path);
    count = static_cast<std::size_t>(values);
  }

  bool numeric() const {
    return H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER;
  }
  /// The number of values for each index of the first axis.
  int row_length() const {
    const double length = std::accumulate(shape.begin() + 1, shape.end(), 1.0, std::multiplies());
    if (length > INT_MAX) throw InputError(fmt::format("{} is too large.", path));
    return static_cast<int>(length);
  }
  void read(hid_t as, void* out) const {
    if (count > 0) require_read(H5Dread(id, as, H5S_ALL, H5S_ALL, H5P_DEFAULT, out), path);
  }

  std::string path;
  Hdf5Id id;
  Hdf5Id type;
  std::vector<hsize_t> shape;
  std::size_t count = 0;
};

/// C and h5py pad with zeros, and Fortran with spaces.
std::string unpadded(std::string_view text, hid_t type) {
  text = text.substr(0, text.find('\0'));
  if (H5Tget_strpad(type) == H5T_STR_SPACEPAD)
    text = text.substr(0, text.find_last_not_of(' ') + 1);
  return std::string(text);
}

std::string attribute_text(hid_t attribute, hid_t type, const std::string& what) {
  if (H5Tis_variable_str(type) > 0) {
    char* text = nullptr;
    require_read(H5Aread(attribute, type, static_cast<void*>(&text)), what);
    const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
    return text ? text : "";
  }
  check_memory(H5Tget_size(type), what);
  std::string text(H5Tget_size(type), '\0');
  require_read(H5Aread(attribute, type, text.data()), what);
  return unpadded(text, type);
}

std::optional<Value> attribute_value(hid_t attribute, const std::string& what) {
  if (H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute), what)) != 1) return std::nullopt;
  const Hdf5Id type(H5Aget_type(attribute), what);
  const auto read = [&](hid_t as, auto number) {
    require_read(H5Aread(attribute, as, &number), what);
    return number;
  };
  switch (H5Tget_class(type)) {
    case H5T_STRING:
      return attribute_text(attribute, type, what);
    case H5T_FLOAT:
      return read(H5T_NATIVE_DOUBLE, 0.0);
    case H5T_INTEGER:
      return read(H5T_NATIVE_INT64, std::int64_t{0});
    case H5T_ENUM:
      return read(H5T_NATIVE_INT64, std::int64_t{0}) != 0;
    default:
      return std::nullopt;
  }
}

template <typename Info>
herr_t collect_name(hid_t /*group*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

}  // namespace

std::vector<std::string> attribute_names(std::int64_t object, const std::string& what) {
  std::vector<std::string> names;
  require_read(
      H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect_name<H5A_info_t>, &names),
      what);
  return names;
}

std::vector<std::string> link_names(std::int64_t group, const std::string& what) {
  std::vector<std::string> names;
  require_read(
      H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect_name<H5L_info_t>, &names),
      what);
  return names;
}

GroupReader::GroupReader(const Bytes& image)
    : path_("/"), id_(open_root(image), "The root group") {}

GroupReader::GroupReader(const std::filesystem::path& path)
    : path_("/"), id_(open_root(path), "The root group") {}

GroupReader::GroupReader(const GroupReader& parent, const std::string& name)
    : path_(parent.path_ + name + "/"),
      id_(H5Gopen2(parent.id_, name.c_str(), H5P_DEFAULT), parent.path_ + name) {}

bool GroupReader::contains(const std::string& name) const {
  const htri_t exists = H5Lexists(id_, name.c_str(), H5P_DEFAULT);
  require_read(exists, path_ + name);
  return exists > 0;
}

GroupReader GroupReader::group(const std::string& name) const { return {*this, name}; }

std::vector<std::string> GroupReader::groups() const { return members(H5I_GROUP); }

std::vector<std::string> GroupReader::members(int type) const {
  std::vector<std::string> names = link_names(id_, path_);
  std::erase_if(names, [&](const std::string& name) {
    H5L_info_t link{};
    require_read(H5Lget_info(id_, name.c_str(), &link, H5P_DEFAULT), path_ + name);
    const hid_t member = H5Oopen(id_, name.c_str(), H5P_DEFAULT);
    // A user's link may lead to a file that is not on this machine.
    if (member < 0 && link.type != H5L_TYPE_HARD) return true;
    return H5Iget_type(Hdf5Id(member, path_ + name)) != type;
  });
  std::ranges::sort(names);
  return names;
}

Settings GroupReader::attributes() const {
  Settings attributes;
  for (const std::string& name : attribute_names(id_, path_)) {
    const Hdf5Id attribute(H5Aopen(id_, name.c_str(), H5P_DEFAULT), path_ + name);
    if (const auto value = attribute_value(attribute, path_ + name)) attributes.set(name, *value);
  }
  return attributes;
}

Record GroupReader::record(const std::function<bool(const std::string&)>& wanted) const {
  Record record{attributes()};
  for (const std::string& name : members(H5I_DATASET)) {
    const StoredArray array(id_, name, path_ + name);
    const bool more_axes = array.shape.size() > 2;
    if (!array.numeric() || (more_axes && !(wanted && wanted(name)))) continue;
    if (more_axes) record.shapes[name].assign(array.shape.begin(), array.shape.end());
    if (array.shape.size() >= 2) {
      Matrix& matrix = record.matrices[name] = Matrix(array.shape[0], array.row_length());
      array.read(H5T_NATIVE_FLOAT, matrix.data());
    } else {
      std::vector<float>& vector = record.vectors[name] = std::vector<float>(array.count);
      array.read(H5T_NATIVE_FLOAT, vector.data());
    }
  }
  return record;
}

std::vector<double> GroupReader::numbers(const std::string& name) const {
  const StoredArray array(id_, name, path_ + name);
  std::vector<double> values(array.count);
  array.read(H5T_NATIVE_DOUBLE, values.data());
  return values;
}

std::vector<std::string> GroupReader::texts(const std::string& name) const {
  const StoredArray array(id_, name, path_ + name);
  if (H5Tget_class(array.type) != H5T_STRING || H5Tis_variable_str(array.type) != 0) {
    throw InputError(fmt::format("{} should hold strings of fixed length.", array.path));
  }
  const std::size_t width = H5Tget_size(array.type);
  std::string padded(array.count * width, '\0');
  array.read(array.type, padded.data());
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < array.count; ++i) {
    texts.push_back(unpadded(std::string_view(padded).substr(i * width, width), array.type));
  }
  return texts;
}

}  // namespace patchscope
