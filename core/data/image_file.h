#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/data/image.h"

namespace patchscope {

/// What decides how an array is read as images.
struct ReadOptions {
  std::string layout = "auto";  ///< `data.layout`
  std::string variable;         ///< `data.variable`
  /// A flattened item of this size has this shape. With no height, every item is a patch.
  PatchShape patch{16, 16, 1};
  bool vectors = false;  ///< Flattened items are not pictures, and keep their order.
};

/// An open file of one image or of many. If its first image can be read, so can the others.
struct ImageFile {
  std::string format;  ///< "PNG"
  int count = 1;
  /// Decodes one image, in the file's own units. Throws InputError.
  std::function<Image(int index)> image;
  std::vector<std::string> labels;  ///< One for each image, or none.
};

/// Tells the format by the contents where they have a signature, and otherwise by the name.
/// Throws InputError, whose message leaves naming the file to the caller.
ImageFile open_image_file(const std::filesystem::path& file, const ReadOptions& options = {});

/// Image `index` of a file. Its InputError names the file.
Image read_image(const std::filesystem::path& file, int index, const ReadOptions& options = {});

/// Whether a file met in a folder is worth opening. Notes and files of labels are not.
bool named_like_images(const std::filesystem::path& file);

/// The other files that opening `file` looks for, whether or not they exist. They are protected
/// from being overwritten, so a reader that opens a second file must name it here.
std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& file);

/// The file name's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace patchscope
