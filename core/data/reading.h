#pragma once

#include "core/data/options.h"
#include "core/data/sources.h"

// How later data are read for a run, so that they meet its preprocessing as its own data did.

namespace patchscope {

ReadOptions read_options(const DataOptions& options, const Preprocess& preprocess);

/// The full scale for files of floats: the setting's, the run's, or 0 if neither knows.
double untyped_scale(const DataOptions& options, const Preprocess& preprocess);

/// In shares of full scale, with the patch's channels, and downscaled.
Image conform(Image image, const DataOptions& options, const Preprocess& preprocess);

/// Streams images that conform() has treated. NaN and infinite pixels become their image's mean.
/// Returns what the user should be told.
std::vector<std::string> stream_conforming(const Sources& sources, const DataOptions& options,
                                           const Preprocess& preprocess,
                                           const std::function<void(StreamedImage)>& visit,
                                           const Progress& progress = {});

/// Throws InputError if the preprocessing takes a log and `counts` show negative values.
void refuse_signed_log(const Preprocess& preprocess, const PixelCounts& counts,
                       const std::filesystem::path& file);

}  // namespace patchscope
