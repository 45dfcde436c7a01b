#include <fmt/format.h>
#include <matio.h>

#include <map>
#include <mutex>

#include "core/data/formats/array.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

/// matio reports most faults only to its log, and then returns what it has.
thread_local bool matio_complained = false;

void note_matio_message(int level, char* /*message*/) {
  if (level <= MATIO_LOG_LEVEL_CRITICAL) matio_complained = true;
}

InputError damaged_matlab() {
  return InputError("The file is truncated or damaged, or is not a MATLAB file.");
}

/// A version 5 file is a row of elements that each give their length. matio fills what is missing
/// from one with zeros.
void check_matlab_lengths(const Bytes& bytes) {
  constexpr std::size_t kHeader = 128;
  const bool big_endian = bytes.big_endian(kHeader - 2, 1) == 'M';
  std::size_t at = kHeader;
  while (at < bytes.size) {
    at += 8 + (big_endian ? bytes.big_endian(at + 4, 4) : bytes.little_endian(at + 4, 4));
  }
  if (at > bytes.size) throw truncated();
}

const std::map<matio_classes, NumberType>& matlab_types() {
  using Kind = NumberType::Kind;
  const auto native = NumberType::native;
  static const std::map<matio_classes, NumberType> types{
      {MAT_C_DOUBLE, native(Kind::floating, 8)},
      {MAT_C_SINGLE, native(Kind::floating, 4)},
      {MAT_C_INT8, native(Kind::signed_integer, 1)},
      {MAT_C_INT16, native(Kind::signed_integer, 2)},
      {MAT_C_INT32, native(Kind::signed_integer, 4)},
      {MAT_C_INT64, native(Kind::signed_integer, 8)},
      {MAT_C_UINT8, native(Kind::unsigned_integer, 1)},
      {MAT_C_UINT16, native(Kind::unsigned_integer, 2)},
      {MAT_C_UINT32, native(Kind::unsigned_integer, 4)},
      {MAT_C_UINT64, native(Kind::unsigned_integer, 8)}};
  return types;
}

Array read_variable(mat_t* file, const std::shared_ptr<matvar_t>& variable,
                    const ArrayShape& shape) {
  NumberType type = matlab_types().at(variable->class_type);
  if (variable->isLogical != 0) type.kind = NumberType::Kind::boolean;
  check_memory(value_count(shape) * type.bytes, "The array");
  if (Mat_VarReadDataAll(file, variable.get()) != 0 || matio_complained) throw damaged_matlab();
  const std::size_t size = variable->data == nullptr ? 0 : variable->nbytes;
  return {.type = type,
          .shape = shape,
          .column_major = true,
          .items_last = true,
          .bytes = {{variable, static_cast<unsigned char*>(variable->data)}, size}};
}

}  // namespace

ImageFile open_matlab(const std::filesystem::path& file, const Bytes& bytes,
                      const ReadOptions& options) {
  // matio reads these too, but misses the variables of those that Python wrote, and would call
  // HDF5 without its lock.
  constexpr std::size_t kUserBlock = 512;
  if (bytes.text().starts_with("MATLAB 7.3") ||
      (bytes.size > kUserBlock && bytes.from(kUserBlock).text().starts_with("\x89HDF"))) {
    return open_hdf5(file, options, true);
  }
  static std::once_flag log_is_ours;
  std::call_once(log_is_ours, [] { Mat_LogInitFunc("patchscope", note_matio_message); });
  matio_complained = false;
  const std::shared_ptr<mat_t> mat(Mat_Open(file.c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!mat) throw damaged_matlab();
  if (Mat_GetVersion(mat.get()) == MAT_FT_MAT5) check_matlab_lengths(bytes);

  std::vector<NamedArray> arrays;
  while (matvar_t* next = Mat_VarReadNextInfo(mat.get())) {
    const std::shared_ptr<matvar_t> variable(next, Mat_VarFree);
    if (!matlab_types().contains(next->class_type) || next->isComplex != 0) continue;
    if (next->name == nullptr || next->dims == nullptr || *next->name == '\0') continue;
    const ArrayShape shape(next->dims, next->dims + next->rank);
    arrays.push_back(
        {next->name, shape, [=] { return read_variable(mat.get(), variable, shape); }});
  }
  if (matio_complained && arrays.empty()) throw damaged_matlab();
  matio_complained = false;
  return open_named_arrays("MATLAB", arrays, options);
}

}  // namespace patchscope
