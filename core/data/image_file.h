#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/settings.h"
#include "core/data/image.h"
#include "core/data/input_file.h"
#include "core/data/names.h"

namespace patchscope {

/// What decides how a file is read as images.
struct ReadOptions {
  std::string layout = "auto";      ///< `data.layout`
  std::string item_order = "auto";  ///< `data.item_order`
  int item_width = 0;               ///< `data.item_width`
  std::string variable;             ///< `data.variable`
  /// A flattened item of this size has this shape. With no height, every item is a patch.
  PatchShape patch{16, 16, 1};
  bool vectors = false;  ///< Flattened items are not pictures, and keep their order.
  /// Of a file with training and test arrays, the ones to read. Part::unnamed reads them all.
  Part part = Part::unnamed;
  bool hide_transparent = false;  ///< Pixels under alpha 0 become NaN.
  bool to_srgb = false;           ///< Convert from the file's colour profile.
  /// Preprocess::reading_version is 1, so the pixels must be those that version 0.1 read.
  bool as_version_1 = false;
  Progress progress;  ///< Of opening the file. Decoding an image only checks for a stop.
};

struct ArrayReading;
using ArrayReadings = std::function<std::vector<ArrayReading>()>;

/// An open file of one image or of many. If its first image can be read, so can the others.
struct ImageFile {
  std::string format;  ///< "PNG"
  int count = 1;
  /// Decodes one image, in the file's own units. Throws InputError.
  std::function<Image(int index)> image;
  std::vector<std::string> labels;  ///< One for each image, or none.
  std::string remark;               ///< What the user should be told.
  ArrayReadings readings;           ///< Every way to read an array; null for other files.
};

/// One way to read a file of arrays, and the `data.*` settings that choose it.
struct ArrayReading {
  Settings settings;
  ImageFile file;
};

/// A file that can be read in several ways, with nothing to choose between them.
class AmbiguousFile : public InputError {
 public:
  AmbiguousFile(const std::string& message, ArrayReadings readings)
      : InputError(message), readings(std::move(readings)) {}

  ArrayReadings readings;
};

/// Tells the format by the contents where they have a signature, and otherwise by the name.
/// Throws InputError, whose message leaves naming the file to the caller.
ImageFile open_image_file(const InputFile& file, const ReadOptions& options = {});

/// The parts that a file's arrays are named for, as x_train and x_test are. Usually none.
std::set<Part> parts_within(const InputFile& file, const ReadOptions& options);

/// Image `index` of a file. Its InputError names the file.
Image read_image(const std::filesystem::path& file, int index, const ReadOptions& options = {});

/// Whether a file's name is that of a format that can be read. Files of labels are not.
bool named_like_images(const std::filesystem::path& file);
bool named_like_labels(const std::filesystem::path& file);
bool named_like_table(const std::filesystem::path& file);

/// The other files that opening `file` looks for, whether or not they exist. They are protected
/// from being overwritten, so a reader that opens a second file must name it here.
std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& file);

}  // namespace patchscope
