#include <tiffio.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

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

  Image read(toff_t page, const ReadOptions& options) {
    if (TIFFSetSubDirectory(tiff_.get(), page) == 0) throw damaged();
    error_.clear();
    try {
      Image image = read_tiff_page(tiff_.get(), options);
      if (error_.empty()) return image;
    } catch (const InputError&) {
      if (error_.empty()) throw;
    }
    throw damaged();
  }

  TIFF* get() const { return tiff_.get(); }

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

/// ImageJ, above 4 GB, and tifffile can write one directory for a whole stack, and give the number
/// of frames only in its description.
double frames_described(TIFF* tiff, double values_a_frame) {
  const char* text = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text) == 0) return 1;
  const std::string_view description(text);
  constexpr std::string_view kKey = "\nimages=";
  if (const std::size_t at = description.find(kKey); description.starts_with("ImageJ=")) {
    return at == std::string_view::npos ? 1 : std::strtoll(text + at + kKey.size(), nullptr, 10);
  }
  const auto fields = nlohmann::json::parse(description, nullptr, false);
  if (!fields.contains("truncated") || !fields.contains("shape")) return 1;
  double values = 1;
  for (const auto& size : fields["shape"]) values *= size.is_number() ? size.get<double>() : 1;
  return values / values_a_frame;
}

std::optional<ImageFile> open_one_directory_stack(const std::shared_ptr<TiffFile>& tiff,
                                                  const Bytes& bytes, const ReadOptions& options) {
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::uint16_t samples = 0;
  std::uint16_t compression = 0;
  TIFFGetField(tiff->get(), TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField(tiff->get(), TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetFieldDefaulted(tiff->get(), TIFFTAG_SAMPLESPERPIXEL, &samples);
  TIFFGetFieldDefaulted(tiff->get(), TIFFTAG_COMPRESSION, &compression);
  const double frames = frames_described(tiff->get(), 1.0 * height * width * samples);
  if (frames < 2 || compression != COMPRESSION_NONE || TIFFIsTiled(tiff->get()) != 0)
    return std::nullopt;

  std::size_t frame_bytes = 0;
  for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff->get()); ++strip) {
    frame_bytes += TIFFGetStrileByteCount(tiff->get(), strip);
  }
  const Bytes stack = bytes.from(TIFFGetStrileOffset(tiff->get(), 0));
  // A page that was saved out of a stack keeps the stack's description.
  if (stack.size < 2 * frame_bytes) return std::nullopt;
  if (frames * frame_bytes > stack.size || frames > INT_MAX) throw truncated();
  return ImageFile{
      .format = "TIFF stack", .count = static_cast<int>(frames), .image = [=](int index) {
        return read_tiff_frame(tiff->get(), stack.from(index * frame_bytes).first(frame_bytes),
                               options);
      }};
}

}  // namespace

ImageFile open_tiff(const InputFile& file, const ReadOptions& options) {
  const auto tiff = std::make_shared<TiffFile>(*file.on_disk());
  const std::vector<toff_t> pages = tiff->pages();
  if (pages.empty())
    throw InputError("The TIFF holds only thumbnails, as a camera's raw file does.");
  if (pages.size() == 1 && !options.as_version_1) {
    TIFFSetSubDirectory(tiff->get(), pages[0]);
    if (const auto stack = open_one_directory_stack(tiff, file.bytes(), options)) return *stack;
  }
  // The later pages are decoded twice, so that a damaged one is found before any is used.
  for (std::size_t page = 1; page < pages.size(); ++page) {
    tiff->read(pages[page], options);
    options.progress.report((page + 1.0) / pages.size());
  }
  return {.format = "TIFF", .count = static_cast<int>(pages.size()), .image = [=](int index) {
            return tiff->read(pages[index], options);
          }};
}

}  // namespace patchscope
