#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// NumPy files, written atomically. These throw InputError if the file cannot be written.

namespace patchscope {

/// For a `type` such as "<f4" and a `shape` such as "3, 4". Always 128 bytes, so that it can be
/// filled in once the number of items is known.
std::string npy_header(std::string_view type, std::string_view shape);

/// (N, item_shape...) float32.
void write_npy(const std::filesystem::path& file, std::span<const float> values,
               const std::vector<int>& item_shape);

/// (N) int32.
void write_npy(const std::filesystem::path& file, std::span<const std::int32_t> values);

/// Whether the function above wrote the file. Its header has the shape as "(3, )", which NumPy
/// writes as "(3,)".
bool is_own_integer_npy(const std::filesystem::path& file);

using AppendValues = std::function<void(std::span<const float>)>;

/// For arrays too large to hold. `produce` appends the values a chunk at a time, and returns the
/// shape of one item. If it throws, an older file stays as it was.
void write_npy_in_chunks(const std::filesystem::path& file,
                         const std::function<std::vector<int>(const AppendValues&)>& produce);

}  // namespace patchscope
