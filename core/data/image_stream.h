#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/data/report.h"
#include "core/data/sources.h"

namespace patchscope {

struct StreamedImage {
  Image image;  ///< In its file's own units.
  std::string label;
  std::filesystem::path file;
  int index = 0;                    ///< Within its file.
  int source = 0;                   ///< Its file's place among the sources, and among the reports.
  const ImageFile* from = nullptr;  ///< Open while the image is being visited.
  std::uint64_t content = 0;        ///< content_key(), where the visitor has set it.
};

/// Hands over one image at a time, and reports on each file. One that cannot be read whole is
/// skipped, and it is an error if all are. Throws InputError or Cancelled.
std::vector<FileReport> stream_images(const Sources& sources, const ReadOptions& options,
                                      const std::function<void(StreamedImage)>& visit,
                                      const Progress& progress = {});

}  // namespace patchscope
