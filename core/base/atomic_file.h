#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace patchscope {

/// Claims `path`, has `write` fill a Draft of it, and commits that. After a kill or a full disk,
/// `path` is either as it was or complete. `write` throws to give up. An InputError names `path`
/// and the cause if it is protected, has another writer, or cannot be written.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path& temporary)>& write);

/// The same, for bytes that are already in memory.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws the InputError that writing would, so that long work can fail before it starts.
void require_writable(const std::filesystem::path& path);

}  // namespace patchscope
