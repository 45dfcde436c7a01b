#include "core/export/weights.h"

#include <fmt/format.h>
#include <matio.h>
#include <zip.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/npy_writer.h"
#include "core/export/extension.h"
#include "core/storage/run_layout.h"

namespace patchscope {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "The .npy members say that they are.");

template <typename T>
std::string npy_member(const std::string& type, const std::string& shape,
                       std::span<const T> values) {
  return npy_header(type, shape) +
         std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

/// A 0-dimensional array. Text here is a model's kind or a prior's name, and so ASCII.
std::string npy_scalar(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    const std::u32string wide(text->begin(), text->end());
    return npy_member<char32_t>(fmt::format("<U{}", wide.size()), "", wide);
  }
  if (std::holds_alternative<bool>(value)) {
    return npy_member<bool>("|b1", "", {&std::get<bool>(value), 1});
  }
  if (const auto* whole = std::get_if<std::int64_t>(&value))
    return npy_member<std::int64_t>("<i8", "", {whole, 1});
  return npy_member<double>("<f8", "", {&std::get<double>(value), 1});
}

std::vector<std::size_t> axes_of(const Record& record, const std::string& name) {
  const Matrix& matrix = record.matrices.at(name);
  const std::vector axes = record.shapes.contains(name) ? record.shapes.at(name)
                                                        : std::vector{matrix.rows(), matrix.cols()};
  return {axes.begin(), axes.end()};
}

/// In MATLAB's order, in which the first axis runs fastest.
std::vector<float> column_major(std::span<const float> values,
                                const std::vector<std::size_t>& axes) {
  std::vector<float> result(values.size());
  for (std::size_t from = 0; from < values.size(); ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (auto axis = axes.rbegin(); axis != axes.rend(); rest /= *axis++) {
      to = to * *axis + rest % *axis;
    }
    result[to] = values[from];
  }
  return result;
}

/// These return the cause of a failure, or nothing.
std::optional<std::string> write_npz(const fs::path& file, const Record& record) {
  std::map<std::string, std::string> members;
  for (const auto& [name, value] : record.attributes.values) members[name] = npy_scalar(value);
  for (const auto& [name, vector] : record.vectors) {
    members[name] = npy_member<float>("<f4", fmt::format("{},", vector.size()), vector);
  }
  for (const auto& [name, matrix] : record.matrices) {
    const std::string shape = fmt::format("{}", fmt::join(axes_of(record, name), ", "));
    members[name] = npy_member("<f4", shape, matrix.values());
  }

  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(file.c_str(), ZIP_TRUNCATE, nullptr), zip_discard);
  if (!archive) return std::strerror(errno);
  for (const auto& [name, bytes] : members) {
    zip_source_t* source = zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0);
    if (zip_file_add(archive.get(), (name + ".npy").c_str(), source, 0) >= 0) continue;
    zip_source_free(source);
    return zip_strerror(archive.get());
  }
  if (zip_close(archive.get()) != 0) return zip_strerror(archive.get());
  std::ignore = archive.release();  // Closing has freed it.
  return std::nullopt;
}

std::optional<std::string> write_mat(const fs::path& file, const Record& record) {
  errno = 0;
  mat_t* mat = Mat_CreateVer(file.c_str(), nullptr, MAT_FT_MAT5);
  if (!mat) return std::strerror(errno);
  bool failed = false;
  const auto add = [&](const std::string& name, matio_classes kind, matio_types type,
                       std::vector<std::size_t> shape, const void* data) {
    matvar_t* variable = Mat_VarCreate(name.c_str(), kind, type, static_cast<int>(shape.size()),
                                       shape.data(), const_cast<void*>(data), 0);
    failed = failed || Mat_VarWrite(mat, variable, MAT_COMPRESSION_NONE) != 0;
    Mat_VarFree(variable);
  };
  errno = 0;
  for (const auto& [name, value] : record.attributes.values) {
    if (const auto* text = std::get_if<std::string>(&value)) {
      add(name, MAT_C_CHAR, MAT_T_UINT8, {1, text->size()}, text->data());
    } else {
      const bool* flag = std::get_if<bool>(&value);
      const double number = flag ? *flag : record.attributes.number(name);
      add(name, MAT_C_DOUBLE, MAT_T_DOUBLE, {1, 1}, &number);
    }
  }
  for (const auto& [name, vector] : record.vectors)
    add(name, MAT_C_SINGLE, MAT_T_SINGLE, {vector.size(), 1}, vector.data());
  for (const auto& [name, matrix] : record.matrices) {
    const std::vector<std::size_t> axes = axes_of(record, name);
    add(name, MAT_C_SINGLE, MAT_T_SINGLE, axes, column_major(matrix.values(), axes).data());
  }
  Mat_Close(mat);
  // matio does not look at what fwrite returns.
  const int cause = errno;
  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO)
    return std::strerror(cause);
  if (failed) return "the MATLAB library refused an array";
  return std::nullopt;
}

}  // namespace

Record weights_record(const Model& model, const Preprocess& preprocess) {
  const std::string prefix = "preprocess_";
  Record record = model.record();
  record.attributes.set("kind", model.kind());
  each_field(preprocess,
             [&](const char* name, auto& member) { record.attributes.set(prefix + name, member); });
  record.vectors[prefix + "mean"] = preprocess.mean;
  record.vectors[prefix + "eigenvalues"] = preprocess.eigenvalues;
  record.matrices[prefix + "whiten"] = preprocess.whiten;
  record.matrices[prefix + "dewhiten"] = preprocess.dewhiten;
  record.matrices[prefix + "eigenvectors"] = preprocess.eigenvectors;
  return record;
}

void write_weights(const fs::path& path, const Record& record) {
  const auto write = require_extension(path, {".npz", ".mat"}) == ".npz" ? write_npz : write_mat;
  write_atomically(path, [&](const fs::path& temporary) {
    if (const std::optional<std::string> cause = write(temporary, record)) {
      throw InputError(fmt::format("Cannot write {}: {}.", path.string(), *cause));
    }
  });
}

}  // namespace patchscope
