#pragma once

#include "ui/export/render.h"
#include "ui/figures/scene.h"

namespace patchscope {

struct Animation {
  std::vector<std::string> views;  ///< Several make a lettered figure.
  int columns = 0;
  int frames = 0;  ///< At most this many, spread over the history. At 0, every snapshot.
  double frames_per_second = 12;
  PrintFormat format;

  /// Makes 180 mm about 1,400 pixels.
  static constexpr double kUsualDpi = 200;
};

/// .mp4, .webm and .gif, which the ffmpeg program encodes.
const std::vector<std::string>& video_extensions();

/// The first bank and the first grouping, or whatever the run has.
std::vector<std::string> usual_animated_views(const Scene& scene);

/// Draws the views at each moment of the run's history, under the iteration and the time. A path
/// with no extension is a folder for frame-0000.png and on. Returns the number of frames. Leaves
/// nothing half-written, and throws InputError or Cancelled.
int write_animation(const std::filesystem::path& path, Scene scene, const Animation& animation,
                    const Progress& progress = {});

}  // namespace patchscope
