#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/data/formats/hdf5_id.h"
#include "core/models/record.h"

namespace patchscope {

/// Writes one group. Metadata and arrays carry checksums, so that damage cannot pass unseen.
class GroupWriter {
 public:
  /// Builds a file in memory, then writes it atomically. HDF5 itself never meets a full disk, from
  /// which it does not recover.
  static void write_file(const std::filesystem::path& path,
                         const std::function<void(const GroupWriter& root)>& fill);

  GroupWriter group(const std::string& name) const;
  void write(const Settings& attributes) const;
  void write(const Record& record) const;
  void write(const std::string& name, const Matrix& matrix) const;
  void write(const std::string& name, std::span<const float> values) const;
  void write(const std::string& name, std::span<const double> values) const;
  void write(const std::string& name, const std::vector<std::string>& texts) const;

 private:
  explicit GroupWriter(std::int64_t id) : id_(id, "a new group") {}

  Hdf5Id id_;
};

/// Reads one group of a file from anywhere. Whatever is missing, damaged, of the wrong type or
/// absurdly large is an InputError that names it. It holds the Hdf5Lock while it lives.
class GroupReader {
 public:
  /// The root group.
  explicit GroupReader(const std::filesystem::path& path);

  bool contains(const std::string& name) const;
  GroupReader group(const std::string& name) const;
  /// The names of the groups in this one, in alphabetical order.
  std::vector<std::string> groups() const;

  /// Those that hold one number, flag or text.
  Settings attributes() const;
  /// The attributes, and every array of numbers with up to two axes.
  Record record() const;
  std::vector<double> numbers(const std::string& name) const;
  std::vector<std::string> texts(const std::string& name) const;

 private:
  GroupReader(const GroupReader& parent, const std::string& name);
  std::vector<std::string> members(int type) const;

  Hdf5Lock lock_;
  std::string path_;  ///< In the file, ending in a slash.
  Hdf5Id id_;
};

}  // namespace patchscope
