#include <hdf5.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/storage/hdf5_group.h"

namespace patchscope {
namespace {

constexpr hsize_t kChunkValues = 1 << 18;
constexpr std::size_t kMostCompactBytes = 1 << 14;

void require_written(long long status) {
  if (status < 0) throw std::runtime_error("HDF5 could not build the run file in memory.");
}

/// Of fixed length: HDF5 keeps strings of variable length in a heap that has no checksum.
hid_t text_type(std::size_t length) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, std::max<std::size_t>(length, 1));
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

/// As h5py stores a bool.
hid_t flag_type() {
  const hid_t type = H5Tenum_create(H5T_NATIVE_INT8);
  for (const std::int8_t value : {0, 1}) H5Tenum_insert(type, value ? "TRUE" : "FALSE", &value);
  return type;
}

hid_t type_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return text_type(text->size());
  if (std::holds_alternative<bool>(value)) return flag_type();
  return H5Tcopy(std::holds_alternative<double>(value) ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64);
}

const void* bytes_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return text->c_str();
  return std::visit([](const auto& held) -> const void* { return &held; }, value);
}

void write_array(hid_t group, const std::string& name, hid_t type, std::vector<hsize_t> shape,
                 const void* values) {
  const int rank = static_cast<int>(shape.size());
  const Hdf5Id space(H5Screate_simple(rank, shape.data(), nullptr), name);
  const Hdf5Id layout(H5Pcreate(H5P_DATASET_CREATE), name);
  H5Pset_obj_track_times(layout, false);
  const bool empty = H5Sget_simple_extent_npoints(space) == 0;
  if (H5Sget_simple_extent_npoints(space) * H5Tget_size(type) <= kMostCompactBytes) {
    // Kept in the array's header, under that header's checksum.
    require_written(H5Pset_layout(layout, H5D_COMPACT));
  } else {
    // Chunks of nearly equal size, since the last is stored whole however little it holds.
    const hsize_t chunks = H5Sget_simple_extent_npoints(space) / kChunkValues + 1;
    shape[0] = (shape[0] + chunks - 1) / chunks;
    require_written(H5Pset_chunk(layout, rank, shape.data()));
    require_written(H5Pset_fletcher32(layout));
  }
  const Hdf5Id array(H5Dcreate2(group, name.c_str(), type, space, H5P_DEFAULT, layout, H5P_DEFAULT),
                     name);
  if (!empty) require_written(H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

/// The core driver's buffer, which is kept when the file closes and so need not be copied.
class FileImage {
 public:
  FileImage() = default;
  FileImage(const FileImage&) = delete;
  FileImage& operator=(const FileImage&) = delete;
  ~FileImage() { std::free(bytes_); }

  H5FD_file_image_callbacks_t callbacks() {
    return {.image_realloc = resize,
            .image_free = [](void*, H5FD_file_image_op_t, void*) { return 0; },
            .udata_copy = [](void* self) { return self; },
            .udata_free = [](void*) { return 0; },
            .udata = this};
  }
  Bytes release() {
    return {{static_cast<unsigned char*>(std::exchange(bytes_, nullptr)), std::free}, size_};
  }

 private:
  /// A small buffer that grows in small steps can creep through the heap, and leave several times
  /// its size in use behind it. Room that is never written to takes no memory.
  static void* resize(void* /*bytes*/, std::size_t size, H5FD_file_image_op_t /*why*/, void* self) {
    constexpr std::size_t kLeastRoom = 64 << 20;
    FileImage& image = *static_cast<FileImage*>(self);
    if (size > image.room_) {
      const std::size_t room = std::max(kLeastRoom, size + size / 2);
      void* larger = std::realloc(image.bytes_, room);
      if (!larger) return nullptr;
      image.bytes_ = larger;
      image.room_ = room;
    }
    image.size_ = size;
    return image.bytes_;
  }

  void* bytes_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

}  // namespace

std::string name_for_file_in_memory() {
  static std::atomic<int> serial = 0;
  return "/dev/null/" + std::to_string(serial++);
}

Bytes GroupWriter::build_file(const std::function<void(const GroupWriter&)>& fill) {
  FileImage image;
  {
    const Hdf5Lock lock;
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS), "a new file");
    H5FD_file_image_callbacks_t callbacks = image.callbacks();
    // With an increment of one byte, the last size asked for is the file's.
    require_written(H5Pset_fapl_core(access, 1, false));
    require_written(H5Pset_file_image_callbacks(access, &callbacks));
    // The oldest format with checksums, which every reader since 2008 knows. Only a user's
    // additions may need a later one.
    require_written(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST));
    const std::string name = name_for_file_in_memory();
    const Hdf5Id file(H5Fcreate(name.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), "a new file");
    fill(GroupWriter(H5Gopen2(file, "/", H5P_DEFAULT)));
    require_written(H5Fflush(file, H5F_SCOPE_LOCAL));
  }
  return image.release();
}

GroupWriter GroupWriter::group(const std::string& name) const {
  return GroupWriter(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void GroupWriter::write(const Settings& attributes) const {
  for (const auto& [name, value] : attributes.values) {
    const Hdf5Id type(type_of(value), name);
    const Hdf5Id space(H5Screate(H5S_SCALAR), name);
    const Hdf5Id attribute(H5Acreate2(id_, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT),
                           name);
    require_written(H5Awrite(attribute, type, bytes_of(value)));
  }
}

void GroupWriter::write(const Record& record) const {
  write(record.attributes);
  for (const auto& [name, matrix] : record.matrices) {
    const auto axes = record.shapes.find(name);
    if (axes == record.shapes.end()) {
      write(name, matrix);
    } else {
      write_array(id_, name, H5T_NATIVE_FLOAT, {axes->second.begin(), axes->second.end()},
                  matrix.data());
    }
  }
  for (const auto& [name, vector] : record.vectors) write(name, vector);
}

void GroupWriter::write(const std::string& name, const Matrix& matrix) const {
  const std::vector shape = {static_cast<hsize_t>(matrix.rows()),
                             static_cast<hsize_t>(matrix.cols())};
  write_array(id_, name, H5T_NATIVE_FLOAT, shape, matrix.data());
}

void GroupWriter::write(const std::string& name, std::span<const float> values) const {
  write_array(id_, name, H5T_NATIVE_FLOAT, {values.size()}, values.data());
}

void GroupWriter::write(const std::string& name, std::span<const double> values) const {
  write_array(id_, name, H5T_NATIVE_DOUBLE, {values.size()}, values.data());
}

void GroupWriter::write(const std::string& name, const std::vector<std::string>& texts) const {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  std::string padded;
  for (const std::string& text : texts) padded.append(text).append(width - text.size(), '\0');
  write_array(id_, name, Hdf5Id(text_type(width), name), {texts.size()}, padded.data());
}

}  // namespace patchscope
