#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace patchscope {

/// Writes a NumPy file a chunk at a time, with no need to know the number of items. The file takes
/// its name only in finish(), so a failure or a cancel leaves an older one as it was.
/// `Number` is float or std::int32_t. Throws InputError if the file cannot be written.
template <typename Number>
class NpyWriter {
 public:
  explicit NpyWriter(std::filesystem::path file);
  ~NpyWriter();
  NpyWriter(const NpyWriter&) = delete;
  NpyWriter& operator=(const NpyWriter&) = delete;

  void append(std::span<const Number> values);
  /// `item_shape` is the array's shape less its first axis.
  void finish(const std::vector<int>& item_shape);

 private:
  void check();

  std::filesystem::path file_;
  std::filesystem::path draft_;
  std::ofstream out_;
  std::int64_t written_ = 0;
};

/// (N, item_shape...) float32, in one go.
void write_npy(const std::filesystem::path& file, std::span<const float> values,
               const std::vector<int>& item_shape);

}  // namespace patchscope
