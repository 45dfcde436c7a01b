#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/data/image_stream.h"

namespace patchscope {

/// The same for two images with the same pixels, whatever their files' formats and units, and
/// whether grey is stored as colour. It is 0 for an image so plain that another could equal it by
/// chance.
std::uint64_t content_key(const Image& image);

/// A number for each content_key(). Its entries lie in an arena: scattered among the patches, they
/// would keep the patches' memory from being used again.
struct ContentTable {
  /// Large enough to be mapped apart from the heap. Only what is used of it takes memory.
  static constexpr std::size_t kFirstBlock = 1 << 26;

  std::pmr::monotonic_buffer_resource arena{kFirstBlock};
  std::pmr::unordered_map<std::uint64_t, int> entries{&arena};
};

/// Keeps copies out of one stream of images. Repeats within a file pass, as a part of the data.
class CopyFilter {
 public:
  /// Takes an image of the test data, which nothing may then repeat.
  void reserve_for_testing(const Image& image);

  /// Sets the item's `content`, and says whether it is in neither the test data nor an earlier
  /// file.
  bool admit(StreamedImage& item);

  /// Marks the files that held nothing but copies as skipped, and says what was left out. Throws
  /// InputError if that is everything.
  void account(std::vector<FileReport>& files, std::vector<std::string>& notes) const;

 private:
  static constexpr int kTestData = -1;

  struct Copies {
    int of_test_data = 0;
    int of_earlier = 0;
    int original = 0;  ///< The source of the last one that was seen.
  };

  ContentTable first_source_;
  std::map<int, Copies> copies_;  ///< By source.
};

}  // namespace patchscope
