#pragma once

#include <filesystem>

// What each system offers in its own way.

namespace patchscope {

/// The running program's file, with all links followed.
std::filesystem::path program_path();

/// Gives the system back the memory that the allocator holds unused.
void return_freed_memory();

}  // namespace patchscope
