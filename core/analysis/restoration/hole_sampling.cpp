#include "core/analysis/restoration/hole_sampling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/data/pixelwise.h"

namespace patchscope {
namespace {

bool is_missing(const Image& image, int y, int x) {
  return std::ranges::any_of(std::span(image.pixels).subspan(image.offset(y, x), image.channels),
                             [](float value) { return std::isnan(value); });
}

/// The holes with their surroundings. Holes that lie close together form one region.
struct HoleRegions {
  HoleRegions(const Image& holed, int margin) {
    cv::Mat1b near_hole(holed.height, holed.width);
    for (int y = 0; y < holed.height; ++y) {
      for (int x = 0; x < holed.width; ++x) near_hole(y, x) = is_missing(holed, y, x) ? 1 : 0;
    }
    cv::dilate(near_hole, near_hole, cv::Mat1b(2 * margin + 1, 2 * margin + 1, 1));
    cv::Mat1i facts;
    cv::Mat centres;
    const int count = cv::connectedComponentsWithStats(near_hole, labels, facts, centres);
    for (int i = 1; i < count; ++i) {
      boxes.emplace_back(facts(i, cv::CC_STAT_LEFT), facts(i, cv::CC_STAT_TOP),
                         facts(i, cv::CC_STAT_WIDTH), facts(i, cv::CC_STAT_HEIGHT));
    }
  }

  cv::Mat1i labels;  ///< i + 1 within region i.
  std::vector<cv::Rect> boxes;
};

/// What a grey model's brightness needs to have the image's mean colour. Channels that were drawn
/// apart would give coloured noise.
std::array<float, 3> mean_tint(const Image& holed) {
  const Image grey = with_channels(holed, 1);
  std::array<double, 3> sums{};
  std::array<float, 3> tint{};
  double known = 0;
  for (std::size_t i = 0; i < grey.pixels.size(); ++i) {
    if (std::isnan(grey.pixels[i])) continue;
    for (int c = 0; c < holed.channels; ++c) {
      sums[c] += holed.pixels[i * holed.channels + c] - grey.pixels[i];
    }
    ++known;
  }
  for (int c = 0; c < holed.channels; ++c) tint[c] = sums[c] / std::max(known, 1.0);
  return tint;
}

}  // namespace

Image sample_holes(const Image& holed, const ImageModel& model, const Preprocess& preprocess,
                   const Restoring& options, const Progress& progress) {
  const HoleRegions regions(holed, preprocess.shape.width / 2);
  double area = 0;
  for (const cv::Rect& box : regions.boxes) {
    model.require_size(box.height, box.width);
    area += box.area();
  }
  Image filled = holed;
  double done = 0;
  for (int region = 0; region < std::ssize(regions.boxes); ++region) {
    const cv::Rect& box = regions.boxes[region];
    const Progress part = progress.part(done / area, (done + box.area()) / area);
    done += box.area();
    Image given(box.height, box.width, holed.channels);
    filled.copy_patch(box.y, box.x, given.shape(), given.pixels);
    const std::array tint =
        preprocess.shape.channels < given.channels ? mean_tint(given) : std::array<float, 3>{};

    // A box may cut through another region's hole, which must wait for its own surroundings.
    const auto paste = [&](Image whitened) {
      const Image drawn = with_channels(raw_image(std::move(whitened), preprocess), given.channels);
      for (int y = 0; y < box.height; ++y) {
        for (int x = 0; x < box.width; ++x) {
          if (regions.labels(box.y + y, box.x + x) != region + 1) continue;
          for (int c = 0; c < given.channels; ++c) {
            if (!std::isnan(given.at(y, x, c))) continue;
            filled.at(box.y + y, box.x + x, c) = drawn.at(y, x, c) + tint[c];
          }
        }
      }
    };
    ChainRun run{options.effort, options.smooth};
    if (options.watch) {
      run.watch = [&](const ImageChain& chain) {
        paste(chain.picture());
        options.watch(filled);
      };
    }
    const Image whitened =
        whitened_image(with_channels(given, preprocess.shape.channels), preprocess);
    paste(
        model.finish(model.start_filling(whitened, options.seed, region, {part.stop}), run, part));
  }
  return filled;
}

}  // namespace patchscope
