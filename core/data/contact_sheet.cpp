#include "core/data/contact_sheet.h"

#include <algorithm>

#include "core/data/survey.h"

namespace patchscope {
namespace {

constexpr int kSheetCell = 128;
constexpr int kSheetColumns = 8;
constexpr int kSheetGap = 4;

/// Magnified by a whole number, in the middle of a square of `side` pixels.
void paste(const Image& picture, Image& sheet, int top, int left, int side) {
  const int room = side - kSheetGap;
  const int zoom = std::max(1, room / std::max(picture.height, picture.width));
  const int height = std::min(room, picture.height * zoom);
  const int width = std::min(room, picture.width * zoom);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < 3; ++c) {
        sheet.at(top + (side - height) / 2 + y, left + (side - width) / 2 + x, c) =
            picture.at(y / zoom, x / zoom, c % picture.channels);
      }
    }
  }
}

Image stretched_patch(std::span<const float> values, const PatchShape& shape) {
  Image image(shape.height, shape.width, shape.channels);
  const auto [low, high] = std::ranges::minmax(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    image.pixels[i] = high > low ? (values[i] - low) / (high - low) : 0.5F;
  }
  return image;
}

}  // namespace

Image contact_sheet(const Dataset& data, const Settings& settings, const Progress& progress) {
  constexpr int kPatchCell = kSheetCell / 2;
  const auto thumbnails = make_thumbnails(data.files, data.preprocess, settings, 4 * kSheetColumns,
                                          kSheetCell - kSheetGap, progress);
  const int shown = std::min(2 * kSheetColumns, data.examples.rows());
  const auto stages = preprocessing_stages(data.preprocess, data.examples.row_range(0, shown));
  int top = (thumbnails.size() + kSheetColumns - 1) / kSheetColumns * kSheetCell;
  Image sheet(top + stages.size() * kPatchCell, kSheetColumns * kSheetCell, 3);
  std::ranges::fill(sheet.pixels, 1);
  for (int i = 0; i < std::ssize(thumbnails); ++i) {
    paste(thumbnails[i].image, sheet, i / kSheetColumns * kSheetCell,
          i % kSheetColumns * kSheetCell, kSheetCell);
  }
  for (const PatchStage& stage : stages) {
    for (int i = 0; i < shown; ++i) {
      paste(stretched_patch(stage.pixels.row(i), data.preprocess.shape), sheet, top, i * kPatchCell,
            kPatchCell);
    }
    top += kPatchCell;
  }
  return sheet;
}

}  // namespace patchscope
