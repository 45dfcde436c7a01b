#pragma once

#include <filesystem>

#include "ui/figures/scene.h"

namespace patchscope {

/// A PDF on A4 about the run's latest model: a methods paragraph with its references, the
/// likelihood, the main figures, the data and the settings. With no stored evaluation it makes a
/// quick one. Returns the number of pages. Atomic; throws InputError or Cancelled.
int write_report(const std::filesystem::path& path, const Run& run, const Progress& progress = {});

}  // namespace patchscope
