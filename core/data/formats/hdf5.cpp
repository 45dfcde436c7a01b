#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>

#include "core/data/formats/hdf5_array.h"
#include "core/data/formats/hdf5_id.h"
#include "core/data/formats/named_arrays.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

hid_t succeeded(hid_t result) {
  if (result < 0) throw hdf5_failure();
  return result;
}

/// The data sets under an object, by their paths from it.
std::vector<std::string> data_sets_under(hid_t object) {
  std::vector<std::string> names;
  const auto note = [](hid_t /*root*/, const char* name, const auto* info, void* found) {
    if (info->type == H5O_TYPE_DATASET)
      static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  succeeded(H5Ovisit2(object, H5_INDEX_NAME, H5_ITER_INC, note, &names, H5O_INFO_BASIC));
  return names;
}

/// MATLAB keeps its text as 16-bit numbers.
Array as_matlab_text(const Array& array) {
  const std::string_view utf16 = array.bytes.text();
  return {.texts = matlab_rows(recoded(utf16, "UTF-16LE", "UTF-32LE"),
                               array.shape.empty() ? 1 : array.shape.back())};
}

struct Hdf5Lister {
  /// Opens a data set again. A file of many would otherwise hold them all open.
  using Opener = std::function<hid_t()>;

  void add(const std::string& name, const Opener& open, int depth = 0) {
    options.progress.check();
    const Hdf5Id set(succeeded(open()));
    const Hdf5Id type(H5Dget_type(set));
    const H5T_class_t kind = H5Tget_class(type);
    const bool coded = matlab && H5Aexists(set, "MATLAB_int_decode") > 0;
    const bool characters = coded && H5Tget_size(type) == 2;
    const bool numbers = (kind == H5T_INTEGER || kind == H5T_FLOAT) && !characters;
    if ((matlab && H5Aexists(set, "MATLAB_empty") > 0) || (options.as_version_1 && !numbers))
      return;
    if (matlab && H5Tequal(type, H5T_STD_REF_OBJ) > 0) return add_cells(name, set, depth);
    const bool boolean = kind == H5T_ENUM && H5Tget_nmembers(type) == 2;
    if (!numbers && !characters && !boolean && kind != H5T_STRING) return;

    ArrayShape shape = hdf5_shape(set);
    if (matlab) std::ranges::reverse(shape);
    const bool logical = coded && H5Tget_size(type) == 1 && !options.as_version_1;
    const auto read = [=, matlab = matlab, old = options.as_version_1](const Progress& progress) {
      const Hdf5Id opened(open());
      if (kind == H5T_STRING) return Array{.texts = read_hdf5_strings(opened, name)};
      Array array = read_hdf5_numbers(opened, name, old, progress);
      if (characters) return as_matlab_text(array);
      if (logical) array.type.kind = NumberType::Kind::boolean;
      if (matlab) std::ranges::reverse(array.shape);
      array.column_major = array.items_last = matlab;
      return array;
    };
    arrays.push_back({name, shape, read, characters || kind == H5T_STRING});
  }

  /// A cell array, or one field of an array of structures, is a list of references.
  void add_cells(const std::string& name, hid_t set, int depth) {
    constexpr int kDeepest = 3;
    const double count = value_count(hdf5_shape(set));
    if (depth == kDeepest) return;
    check_memory(count * sizeof(NamedArray), "The cell array");
    std::vector<hobj_ref_t> cells(count);
    succeeded(H5Dread(set, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells.data()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string cell = fmt::format("{}{{{}}}", name, i + 1);
      const auto opener = [file = file, reference = cells[i]](const std::string& inner) -> Opener {
        return [=] {
          const Hdf5Lock lock;
          const Hdf5Id object(H5Rdereference2(*file, H5P_DEFAULT, H5R_OBJECT, &reference));
          return H5Oopen(object, inner.c_str(), H5P_DEFAULT);
        };
      };
      for (const std::string& inner : data_sets_under(Hdf5Id(opener(".")()))) {
        add(inner == "." ? cell : fmt::format("{}.{}", cell, inner), opener(inner), depth + 1);
      }
    }
  }

  std::shared_ptr<const Hdf5Id> file;
  const ReadOptions& options;
  bool matlab = false;
  std::vector<NamedArray> arrays;
};

}  // namespace

NamedArrays list_hdf5(const InputFile& file, const ReadOptions& options, bool matlab) {
  const auto path = file.on_disk();
  const Hdf5Lock lock;
  const auto root = std::make_shared<const Hdf5Id>(succeeded(open_hdf5_data(*path)));
  if (H5Aexists(*root, "format_version") > 0 && H5Lexists(*root, "model", H5P_DEFAULT) > 0) {
    throw InputError("It is a run file, not data.");
  }
  Hdf5Lister lister{root, options, matlab};
  for (const std::string& name : data_sets_under(*root)) {
    // MATLAB keeps the contents of cells in a group of its own.
    if (matlab && name.starts_with('#')) continue;
    lister.add(name, [root, name] {
      const Hdf5Lock lock;
      return H5Dopen2(*root, name.c_str(), H5P_DEFAULT);
    });
  }
  return {matlab ? "MATLAB" : "HDF5", std::move(lister.arrays)};
}

}  // namespace patchscope
