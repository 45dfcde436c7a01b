#include <gif_lib.h>

#include <algorithm>

#include "core/data/formats/colour.h"
#include "core/data/formats/readers.h"
#include "core/data/size_limits.h"

namespace patchscope {
namespace {

void close_gif(GifFileType* gif) { DGifCloseFile(gif, nullptr); }

int feed_gif(GifFileType* gif, GifByteType* out, int count) {
  auto& rest = *static_cast<std::string_view*>(gif->UserData);
  const std::size_t given = rest.copy(reinterpret_cast<char*>(out), count);
  rest.remove_prefix(given);
  return given;
}

/// Each frame is painted over what the ones before it left.
class GifPlayer {
 public:
  explicit GifPlayer(const Bytes& bytes) {
    std::string_view rest = bytes.text();
    gif_.reset(DGifOpen(&rest, feed_gif, nullptr));
    if (gif_) check_image_size(gif_->SHeight, gif_->SWidth);
    if (!gif_ || DGifSlurp(gif_.get()) != GIF_OK || count() == 0) {
      throw InputError("The GIF is truncated or damaged.");
    }
    for (const SavedImage& frame : std::span(gif_->SavedImages, count())) {
      const GifImageDesc& box = frame.ImageDesc;
      const std::span indices(frame.RasterBits, 1UL * box.Width * box.Height);
      const std::span colours = palette(box);
      if (box.Left + box.Width > gif_->SWidth || box.Top + box.Height > gif_->SHeight ||
          indices.empty() || std::ranges::max(indices) >= colours.size()) {
        throw InputError("The GIF is damaged.");
      }
      grey_ = grey_ && std::ranges::all_of(indices, [&](GifByteType i) {
                return colours[i].Red == colours[i].Green && colours[i].Green == colours[i].Blue;
              });
    }
  }

  int count() const { return gif_->ImageCount; }

  /// With alpha. It is quickest in order.
  Image frame(int index, const Progress& progress) {
    if (index < next_ || next_ == 0) {
      canvas_ = Image(gif_->SHeight, gif_->SWidth, grey_ ? 2 : 4, 255);
      next_ = 0;
    }
    Image shown;
    while (next_ <= index) {
      progress.check();
      shown = paint(next_++);
    }
    return shown;
  }

 private:
  std::span<const GifColorType> palette(const GifImageDesc& box) const {
    const ColorMapObject* map = box.ColorMap != nullptr ? box.ColorMap : gif_->SColorMap;
    if (map == nullptr) throw InputError("The GIF has no palette.");
    return {map->Colors, map->Colors + map->ColorCount};
  }

  Image paint(int index) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif_.get(), index, &control);
    const GifImageDesc& box = gif_->SavedImages[index].ImageDesc;
    const GifByteType* next = gif_->SavedImages[index].RasterBits;
    const std::span colours = palette(box);
    Image shown = canvas_;
    for (int y = box.Top; y < box.Top + box.Height; ++y) {
      for (int x = box.Left; x < box.Left + box.Width; ++x, ++next) {
        const bool clear = *next == control.TransparentColor;
        if (clear && index > 0) continue;
        const std::array rgb{colours[*next].Red, colours[*next].Green, colours[*next].Blue};
        std::copy_n(rgb.begin(), shown.channels - 1, &shown.at(y, x));
        shown.at(y, x, shown.channels - 1) = clear ? 0 : 255;
      }
    }
    if (control.DisposalMode != DISPOSE_PREVIOUS) canvas_ = shown;
    if (control.DisposalMode == DISPOSE_BACKGROUND) {
      for (int y = box.Top; y < box.Top + box.Height; ++y) {
        std::fill_n(&canvas_.at(y, box.Left), box.Width * canvas_.channels, 0);
      }
    }
    return shown;
  }

  Owned<GifFileType, close_gif> gif_;
  bool grey_ = true;
  Image canvas_;
  int next_ = 0;
};

}  // namespace

ImageFile open_gif(const Bytes& bytes, const ReadOptions& options) {
  const auto player = std::make_shared<GifPlayer>(bytes);
  return {.format = "GIF", .count = player->count(), .image = [player, options](int index) {
            return finish_picture(player->frame(index, options.progress), {}, options);
          }};
}

}  // namespace patchscope
