#include <set>

#include "core/data/formats/readers.h"

namespace patchscope {

std::string why_unreadable(const InputFile& file) {
  const std::string extension = extension_of(without_gz(file.path()));
  const auto named = [&](const std::set<std::string>& kinds) { return kinds.contains(extension); };
  const Bytes bytes = file.bytes();
  const std::string_view head = bytes.text().substr(0, 12);

  const bool pickled = head.size() > 2 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5;
  if (pickled || named({".pkl", ".pickle", ".pt", ".pth", ".joblib"})) {
    return "It is a Python pickle, which is never opened because it can run code. If you trust it, "
           "load it in Python and write its arrays with numpy.savez. CIFAR also has a binary "
           "version, which is read as it is.";
  }
  if (head.ends_with("WAVE") || named({".wav", ".mp3", ".flac", ".ogg", ".m4a"})) {
    return "It is a sound recording, and holds no images.";
  }
  if (head.ends_with("AVI ") || head.find("ftyp") == 4 || head.starts_with("\x1A\x45\xDF\xA3") ||
      named({".avi", ".mp4", ".mov", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv"})) {
    return "It is a video. Write its frames to a folder first: ffmpeg -i VIDEO frames/%05d.png";
  }
  if (!archive_stem(file.path()).empty() || named({".7z", ".rar"}) || head.starts_with("PK\3\4") ||
      head.starts_with("\x1F\x8B")) {
    return "It is an archive or a compressed file that cannot be read here. Unpack it first.";
  }
  return "Its format is not one that Patchscope reads, or it is not named like one. If it is a "
         "picture, convert it to PNG or TIFF.";
}

}  // namespace patchscope
