#pragma once

#include <filesystem>
#include <string>

// What each system offers in its own way.

namespace patchscope {

/// The running program's file, with all links followed.
std::filesystem::path program_path();

/// The name that the program was started under, without its folder.
std::string program_name();

/// Gives the system back the memory that the allocator holds unused.
void return_freed_memory();

}  // namespace patchscope
