#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "core/data/image.h"
#include "core/data/input_file.h"
#include "core/data/names.h"

namespace patchscope {

/// Counts of values, so a colour pixel counts three times. The range is in the file's own units.
struct PixelCounts {
  std::int64_t total = 0;
  std::int64_t nan = 0;
  std::int64_t transparent = 0;
  std::int64_t infinite = 0;
  std::int64_t zero = 0;
  std::int64_t saturated = 0;
  std::int64_t flat_images = 0;  ///< Images of one value throughout.
  bool fractions = false;  ///< Whether any value of a type that implies no scale is not whole.
  bool finer_than_255ths = false;  ///< The same, for a value that is no multiple of 1/255.
  std::int64_t divisor = 0;  ///< The greatest that all values share, if they are wider than 8 bits.
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void add(const Image& image);
  void add(const PixelCounts& other);
  /// The largest finite magnitude.
  double peak() const;
};

/// What became of one file.
struct FileReport {
  std::filesystem::path path;
  InputFile file;             ///< To read it again.
  Part part = Part::unnamed;  ///< The same.
  std::string problem;        ///< Why it was skipped; empty if it was used.
  bool copy = false;          ///< It was skipped because all its images are in other files too.
  std::string remark;         ///< What else the user should be told.
  std::string format;         ///< "PNG, 16 bit"
  std::uint64_t bytes = 0;
  std::string hash;  ///< Of the file's bytes: "crc32:1c291ca3".
  int images = 0;
  PatchShape shape;       ///< Of its first image.
  double full_scale = 0;  ///< As in Image.
  PixelCounts pixels;
  bool test = false;  ///< It came from the test paths.

  bool used() const { return problem.empty(); }
};

/// The files that were skipped, other than copies, with the reasons; and what was left out of the
/// others. Past a screenful it only counts them.
std::vector<std::string> file_notes(const std::vector<FileReport>& files);

}  // namespace patchscope
