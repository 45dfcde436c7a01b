#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace patchscope {

/// Has `write` fill a temporary file beside `path`, with the same extension, then flushes it to the
/// disk and renames it. After a kill or a full disk, `path` is either as it was or complete.
/// `write` throws to give up. A failure of the file system becomes an InputError that names `path`
/// and the cause.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path& temporary)>& write);

/// The same, for bytes that are already in memory.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws the InputError that writing would, so that long work can fail before it starts.
void require_writable(const std::filesystem::path& path);

}  // namespace patchscope
