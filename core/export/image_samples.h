#pragma once

#include "core/export/samples.h"

namespace patchscope {

/// write_samples() for a model of whole images. It holds one sample at a time, but for a mosaic.
void write_image_samples(const std::filesystem::path& path, const ImageModel& model,
                         const Preprocess& preprocess, const SampleExport& request,
                         const Progress& progress);

}  // namespace patchscope
