#include <tiffio.h>

#include <array>
#include <cstdio>

#include "core/data/formats/readers.h"
#include "core/data/formats/tiff_page.h"

namespace patchscope {
namespace {

/// An open file that keeps libtiff's first complaint, since libtiff carries on after many.
class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& path) {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_warning, &error_);
    tiff_.reset(TIFFOpenExt(path.c_str(), "r", options));
    TIFFOpenOptionsFree(options);
    if (!tiff_) throw damaged();
  }

  /// Where the pages are that are neither thumbnails nor masks.
  std::vector<toff_t> pages() {
    std::vector<toff_t> offsets;
    for (;;) {
      std::uint32_t kind = 0;
      TIFFGetField(tiff_.get(), TIFFTAG_SUBFILETYPE, &kind);
      if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
        offsets.push_back(TIFFCurrentDirOffset(tiff_.get()));
      }
      // A chain of pages that ends early is an error, but a bad value in a tag is not.
      if (error_.find("directory") != std::string::npos ||
          error_.find("link") != std::string::npos) {
        throw damaged();
      }
      error_.clear();
      if (TIFFLastDirectory(tiff_.get()) != 0) return offsets;
      if (TIFFReadDirectory(tiff_.get()) == 0) throw damaged();
    }
  }

  Image read(toff_t page) {
    if (TIFFSetSubDirectory(tiff_.get(), page) == 0) throw damaged();
    error_.clear();
    try {
      Image image = read_tiff_page(tiff_.get());
      if (error_.empty()) return image;
    } catch (const InputError&) {
      if (error_.empty()) throw;
    }
    throw damaged();
  }

 private:
  InputError damaged() const {
    return InputError("The TIFF is truncated or damaged: " + error_ + ".");
  }

  static int note_error(TIFF* /*tiff*/, void* first, const char* /*module*/, const char* format,
                        va_list arguments) {
    std::array<char, 256> message{};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    auto& error = *static_cast<std::string*>(first);
    if (error.empty()) error = message.data();
    return 1;
  }

  /// Missing or corrupt JPEG data draw only a warning.
  static int note_warning(TIFF* tiff, void* first, const char* module, const char* format,
                          va_list arguments) {
    const bool from_jpeg = module != nullptr && std::string_view(module) == "JPEGLib";
    return from_jpeg ? note_error(tiff, first, module, format, arguments) : 1;
  }

  std::string error_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace

ImageFile open_tiff(const std::filesystem::path& file) {
  const auto tiff = std::make_shared<TiffFile>(file);
  const std::vector<toff_t> pages = tiff->pages();
  if (pages.empty())
    throw InputError("The TIFF holds only thumbnails, as a camera's raw file does.");
  // The later pages are decoded twice, so that a damaged one is found before any is used.
  for (std::size_t page = 1; page < pages.size(); ++page) tiff->read(pages[page]);
  return {.format = "TIFF",
          .count = static_cast<int>(pages.size()),
          .image = [tiff, pages](int index) { return tiff->read(pages[index]); }};
}

}  // namespace patchscope
