#pragma once

#include "core/data/dataset.h"

// Reading files without cutting patches from them.

namespace patchscope {

std::vector<FileReport> report_files(const Paths& paths, const Settings& settings,
                                     const Progress& progress = {});

/// Writes the decoded pixels, in their files' own units, as float32 (N, H, W), or (N, H, W, 3) if
/// any image is in colour. Throws InputError if the images differ in size.
std::vector<FileReport> dump_pixels(const Paths& paths, const Settings& settings,
                                    const std::filesystem::path& out,
                                    const Progress& progress = {});

}  // namespace patchscope
