#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// What the names of files, folders and arrays say about them.

namespace patchscope {

/// The part of a published data set that something belongs to.
enum class Part { unnamed, train, validation, test };

/// A name taken apart at a word such as "train". "x_train" and "x_test" have the same `rest`, and
/// so form a split; the classes "bullet_train" and "test_tube" do not.
struct PartName {
  explicit PartName(const std::string& name);

  Part part = Part::unnamed;
  std::string rest;  ///< In lower case, and without that word or any digit.
};

/// The part of each name, or Part::unnamed unless it has counterparts that make up a split.
std::vector<Part> parts_named(const std::vector<PartName>& names);

/// 0 if an array of this name holds no labels, and otherwise the higher the surer.
int label_rank(const std::string& name);

/// With numbers by their value, so that "img2" comes before "img10".
bool naturally_before(const std::string& a, const std::string& b);

/// The file name's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);
/// "digits.csv" for "digits.csv.gz", and for itself.
std::filesystem::path without_gz(const std::filesystem::path& file);

}  // namespace patchscope
