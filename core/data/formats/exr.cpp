#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <IexBaseExc.h>

#include "core/data/formats/colour.h"
#include "core/data/formats/readers.h"

namespace patchscope {
namespace {

class ExrInput : public Imf::IStream {
 public:
  explicit ExrInput(Bytes bytes) : IStream(""), bytes_(std::move(bytes)) {}

  bool read(char* out, int count) override {
    if (at_ > bytes_.size || bytes_.size - at_ < static_cast<std::size_t>(count)) {
      throw Iex::InputExc("It ends early.");
    }
    at_ += bytes_.text().copy(out, count, at_);
    return at_ < bytes_.size;
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t place) override { at_ = place; }

 private:
  Bytes bytes_;
  std::uint64_t at_ = 0;
};

/// Red, green and blue or else the one other channel, and then any alpha.
std::vector<std::string> exr_channels(const Imf::ChannelList& list) {
  std::vector<std::string> names;
  for (auto channel = list.begin(); channel != list.end(); ++channel) {
    if (std::string_view(channel.name()) != "A") names.emplace_back(channel.name());
  }
  const auto has = [&](const char* name) { return list.findChannel(name) != nullptr; };
  if (has("R") && has("G") && has("B")) {
    names = {"R", "G", "B"};
  } else if (names.size() != 1) {
    throw InputError(fmt::format("An EXR needs R, G and B or a single channel, and this has {}.",
                                 fmt::join(names, ", ")));
  }
  if (has("A")) names.emplace_back("A");
  return names;
}

}  // namespace

Image read_exr(const Bytes& bytes, const ReadOptions& options) try {
  constexpr int kRowsAtOnce = 256;
  ExrInput input(bytes);
  Imf::InputFile file(input, 0);
  const Imath::Box2i window = file.header().dataWindow();
  const std::vector<std::string> names = exr_channels(file.header().channels());
  if (!file.isComplete()) throw truncated();
  Image image(1LL + window.max.y - window.min.y, 1LL + window.max.x - window.min.x, names.size(),
              0);
  Imf::FrameBuffer buffer;
  for (int c = 0; c < image.channels; ++c) {
    buffer.insert(names[c], Imf::Slice::Make(Imf::FLOAT, &image.pixels[c], window,
                                             sizeof(float) * image.channels,
                                             sizeof(float) * image.offset(1, 0)));
  }
  file.setFrameBuffer(buffer);
  for (int y = window.min.y; y <= window.max.y; y += kRowsAtOnce) {
    file.readPixels(y, std::min(y + kRowsAtOnce - 1, window.max.y));
    options.progress.check();
  }
  // The format holds linear light, which must not be linearised a second time.
  return finish_picture(std::move(image), options.to_srgb ? make_profile(1, {}) : "", options);
} catch (const Iex::BaseExc& error) {
  throw InputError(fmt::format("The EXR cannot be read. {}", error.what()));
}

}  // namespace patchscope
