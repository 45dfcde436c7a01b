#include "core/data/formats/hdf5_array.h"

#include <fmt/format.h>
#include <hdf5.h>
#include <lzf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/data/formats/hdf5_id.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

using Hdf5Sizes = std::array<hsize_t, H5S_MAX_RANK>;

/// h5py's LZF filter, for reading. Its third parameter is the size of a chunk.
std::size_t undo_lzf(unsigned /*flags*/, std::size_t parameter_count, const unsigned* parameters,
                     std::size_t size, std::size_t* room, void** buffer) {
  if (parameter_count < 3) return 0;
  void* out = H5allocate_memory(parameters[2], false);
  const std::size_t got = out == nullptr ? 0 : lzf_decompress(*buffer, size, out, parameters[2]);
  if (got == parameters[2]) {
    std::swap(*buffer, out);
    *room = got;
  }
  H5free_memory(out);
  return got == parameters[2] ? got : 0;
}

void require_filters(hid_t creation, const std::string& name) {
  constexpr H5Z_filter_t kLzf = 32000;
  static const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, kLzf, 0, 1, "lzf", nullptr, nullptr, undo_lzf};
  // In Python, h5py may have registered its own, which can write as well.
  if (H5Zfilter_avail(kLzf) <= 0) H5Zregister(&lzf);
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::array<char, 64> title{};
    const H5Z_filter_t filter =
        H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, title.size(), title.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    throw InputError(
        fmt::format("Its data set {} needs the HDF5 filter {} ({}). Set HDF5_PLUGIN_PATH to that "
                    "plugin's folder, or write the "
                    "data again with gzip.",
                    name, filter, title.data()));
  }
}

InputError partly_written(const std::string& name) {
  return InputError(
      fmt::format("Parts of its data set {} were never written, and hold no pixels.", name));
}

/// HDF5 fills in, with no error, whatever a virtual data set's sources lack.
void require_sources(hid_t set, hid_t creation, const std::string& name, double values) {
  const auto text = [](const auto& get) {
    std::string result(std::max<ssize_t>(get(nullptr, 0), 0), '\0');
    get(result.data(), result.size() + 1);
    return result;
  };
  const std::filesystem::path own =
      text([&](char* out, std::size_t n) { return H5Fget_name(set, out, n); });
  std::size_t count = 0;
  H5Pget_virtual_count(creation, &count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::filesystem::path file = text(
        [&](char* out, std::size_t n) { return H5Pget_virtual_filename(creation, i, out, n); });
    const std::string source = text(
        [&](char* out, std::size_t n) { return H5Pget_virtual_dsetname(creation, i, out, n); });
    // The places where HDF5 itself looks.
    const std::array places{file == "." ? own : own.parent_path() / file,
                            own.parent_path() / file.filename(), file};
    const auto holds_source = [&](const std::filesystem::path& place) {
      const hid_t opened = open_hdf5_data(place);
      return opened >= 0 && H5Oexists_by_name(Hdf5Id(opened), source.c_str(), H5P_DEFAULT) > 0;
    };
    if (std::ranges::none_of(places, holds_source)) {
      throw InputError(fmt::format("Its virtual data set {} needs {} in {}, which is missing.",
                                   name, source, file.string()));
    }
    values -= H5Sget_select_npoints(Hdf5Id(H5Pget_virtual_vspace(creation, i)));
  }
  if (values > 0) throw partly_written(name);
}

/// How far along the first axis every chunk was written. Throws if any chunk beyond that was.
hsize_t written_extent(hid_t set, const ArrayShape& shape, const Hdf5Sizes& chunk,
                       const std::string& name, const Progress& progress) {
  hsize_t stored = 0;
  H5Dget_num_chunks(set, Hdf5Id(H5Dget_space(set)), &stored);
  Hdf5Sizes corner{};
  hsize_t found = 0;
  hsize_t found_before_slab = 0;
  for (hsize_t size = 0; H5Dget_chunk_storage_size(set, corner.data(), &size) >= 0 && size > 0;) {
    progress.check();
    ++found;
    int axis = shape.size() - 1;
    while ((corner[axis] += chunk[axis]) >= static_cast<hsize_t>(shape[axis]) && axis > 0)
      corner[axis--] = 0;
    if (axis == 0) found_before_slab = found;
    if (corner[0] >= static_cast<hsize_t>(shape[0])) return shape[0];
  }
  if (found_before_slab == 0 || found_before_slab < stored) throw partly_written(name);
  return corner[0];
}

/// What is to be read of a data set, and in what pieces.
struct Hdf5Plan {
  Hdf5Plan(hid_t set, const std::string& name, bool as_version_1, const Progress& progress) {
    const Hdf5Lock lock;
    const Hdf5Id stored(H5Dget_type(set));
    const int bytes = H5Tget_size(stored);
    array = {.type = NumberType::native(NumberType::Kind::floating, 4), .shape = hdf5_shape(set)};
    // The types that imply a full scale are kept, and HDF5 turns all others to float.
    if (H5Tget_class(stored) == H5T_ENUM) {
      array.type = {NumberType::Kind::boolean};
      memory_type = H5T_NATIVE_UINT8;
    } else if (H5Tget_class(stored) == H5T_INTEGER && H5Tget_sign(stored) == H5T_SGN_NONE &&
               bytes <= 2) {
      array.type = NumberType::native(NumberType::Kind::unsigned_integer, bytes);
      memory_type = bytes == 1 ? H5T_NATIVE_UINT8 : H5T_NATIVE_UINT16;
    } else {
      memory_type = H5T_NATIVE_FLOAT;
    }
    if (value_count(array.shape) == 0) throw InputError("The array is empty.");

    const Hdf5Id creation(H5Dget_create_plist(set));
    require_filters(creation, name);
    const H5D_layout_t storage = H5Pget_layout(creation);
    if (storage == H5D_VIRTUAL) {
      require_sources(set, creation, name, value_count(array.shape));
    } else if (H5Dget_storage_size(set) == 0) {
      throw InputError(fmt::format("Nothing was ever written to its data set {}.", name));
    }
    if (storage != H5D_CHUNKED) return;
    Hdf5Sizes chunk{};
    H5Pget_chunk(creation, chunk.size(), chunk.data());
    chunk_rows = chunk[0];
    if (as_version_1) return;
    array.unwritten = array.shape[0] - written_extent(set, array.shape, chunk, name, progress);
    array.shape[0] -= array.unwritten;
  }

  Array array;
  hid_t memory_type = -1;
  hsize_t chunk_rows = 1;
};

/// A writer that stopped within a chunk left the rest of it at one value.
void trim_blank_entries(Array& array, std::size_t entry_bytes) {
  const auto blank = [&](std::int64_t entry) {
    const unsigned char* start = array.bytes.data() + entry * entry_bytes;
    return std::memcmp(start, start + array.type.bytes, entry_bytes - array.type.bytes) == 0;
  };
  while (array.shape.size() > 1 && array.shape[0] > 1 && blank(array.shape[0] - 1)) {
    --array.shape[0];
    ++array.unwritten;
  }
}

}  // namespace

ArrayShape hdf5_shape(std::int64_t set) {
  const Hdf5Lock lock;
  Hdf5Sizes sizes{};
  const int axes = H5Sget_simple_extent_dims(Hdf5Id(H5Dget_space(set)), sizes.data(), nullptr);
  return {sizes.begin(), sizes.begin() + std::max(axes, 0)};
}

Array read_hdf5_numbers(std::int64_t set, const std::string& name, bool as_version_1,
                        const Progress& progress) {
  constexpr double kSlabBytes = 1 << 24;
  const Hdf5Plan plan(set, name, as_version_1, progress);
  Array array = plan.array;
  void* data = nullptr;
  array.bytes = allocate_bytes(value_count(array.shape) * array.type.bytes, &data);
  const hsize_t entries = array.shape.empty() ? 1 : array.shape[0];
  const std::size_t entry_bytes = array.bytes.size / entries;
  const hsize_t slab = plan.chunk_rows * std::ceil(kSlabBytes / entry_bytes / plan.chunk_rows);
  Hdf5Sizes count{};
  std::ranges::copy(array.shape, count.begin());
  for (Hdf5Sizes start{}; start[0] < entries; start[0] += slab) {
    progress.report(1.0 * start[0] / entries);
    count[0] = std::min(slab, entries - start[0]);
    const Hdf5Lock lock;
    const Hdf5Id from(H5Dget_space(set));
    if (!array.shape.empty())
      H5Sselect_hyperslab(from, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
    const Hdf5Id to(H5Screate_simple(array.shape.size(), count.data(), nullptr));
    if (H5Dread(set, plan.memory_type, to, from, H5P_DEFAULT,
                static_cast<char*>(data) + start[0] * entry_bytes) < 0) {
      throw InputError(fmt::format("Its data set {} is damaged.", name));
    }
  }
  if (array.unwritten > 0) trim_blank_entries(array, entry_bytes);
  return array;
}

std::vector<std::string> read_hdf5_strings(std::int64_t set, const std::string& name) {
  const Hdf5Lock lock;
  require_filters(Hdf5Id(H5Dget_create_plist(set)), name);
  const Hdf5Id type(H5Dget_type(set));
  const bool pointers = H5Tis_variable_str(type) > 0;
  const std::size_t width = H5Tget_size(type);
  const double count = value_count(hdf5_shape(set));
  check_memory(count * (width + sizeof(std::string)), "The labels");
  void* data = nullptr;
  const Bytes bytes = allocate_bytes(count * width, &data);
  if (H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) < 0) throw hdf5_failure();
  std::vector<std::string> texts(count);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (!pointers) {
      const std::string_view padded = bytes.text().substr(i * width, width);
      texts[i] = padded.substr(0, padded.find('\0'));
    } else if (const Owned<char, H5free_memory> text(static_cast<char**>(data)[i]); text) {
      texts[i] = text.get();
    }
  }
  return texts;
}

InputError hdf5_failure() {
  const Hdf5Lock lock;
  bool too_new = false;
  const auto look = [](unsigned /*depth*/, const H5E_error2_t* error, void* found) {
    if (error->desc != nullptr && std::strstr(error->desc, "version") != nullptr)
      *static_cast<bool*>(found) = true;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, look, &too_new);
  if (!too_new) return InputError("The file is truncated or damaged, or is not HDF5.");
  return InputError(fmt::format(
      "It was written by a newer HDF5 than this program's {}.{}. Load it with h5py, and save its "
      "arrays with numpy.savez, or to a file opened without libver=\"latest\".",
      H5_VERS_MAJOR, H5_VERS_MINOR));
}

std::int64_t open_hdf5_data(const std::string& path) {
  const Hdf5Lock lock;
  static const hid_t access = [] {
    const hid_t list = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(list, false, true);
    // The newer layouts also flag the file itself. This property, which h5clear uses, makes HDF5
    // overlook the flag; a file that is opened for reading stays as it is.
    hbool_t overlook = true;
    H5Pset(list, "clear_status_flags", &overlook);
    return list;
  }();
  hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  // A file that the host program has open, as h5py may, must be opened with the same locking.
  if (file < 0) file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  // A file that is being written in single-writer mode must be opened to match.
  return file >= 0 ? file : H5Fopen(path.c_str(), H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access);
}

}  // namespace patchscope
