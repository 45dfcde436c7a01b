#pragma once

#include "core/data/full_scale.h"
#include "core/data/image_stream.h"
#include "core/data/options.h"

// How later data are read for a run, so that they meet its preprocessing as its own data did.

namespace patchscope {

ReadOptions read_options(const DataOptions& options, const Preprocess& preprocess);

/// For the own files of a run whose Preprocess::reading_version is 1.
ReadOptions as_version_1(ReadOptions options);

/// In shares of `white`, with the patch's channels, and downscaled.
Image conform(Image image, double white, const DataOptions& options, const Preprocess& preprocess);

/// Streams images that conform() has treated. NaN, infinite and transparent pixels become their
/// image's mean. Returns what the user should be told. `content` is set if `with_keys`.
std::vector<std::string> stream_conforming(const Sources& sources, const DataOptions& options,
                                           const Preprocess& preprocess,
                                           const std::function<void(StreamedImage)>& visit,
                                           const Progress& progress = {}, bool with_keys = false);

/// Throws InputError if the preprocessing takes a log and `counts` show negative values.
void refuse_signed_log(const Preprocess& preprocess, const PixelCounts& counts,
                       const std::filesystem::path& file);

}  // namespace patchscope
