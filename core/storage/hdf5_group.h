#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/data/formats/bytes.h"
#include "core/data/formats/hdf5_id.h"
#include "core/models/record.h"

namespace patchscope {

/// Writes one group. Metadata and arrays carry checksums, so that damage cannot pass unseen.
class GroupWriter {
 public:
  /// In memory, so that HDF5 never meets a full disk, from which it does not recover.
  static Bytes build_file(const std::function<void(const GroupWriter& root)>& fill);

  std::int64_t id() const { return id_; }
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
  /// The same, of a file in memory.
  explicit GroupReader(const Bytes& image);

  std::int64_t id() const { return id_; }
  bool contains(const std::string& name) const;
  GroupReader group(const std::string& name) const;
  /// The names of the groups in this one, in alphabetical order.
  std::vector<std::string> groups() const;

  /// Those that hold one number, flag or text.
  Settings attributes() const;
  /// The attributes, and every array of numbers with up to two axes. An array with more is read
  /// only if `wanted` takes its name, since a user may have added a whole set of images.
  Record record(const std::function<bool(const std::string&)>& wanted = nullptr) const;
  std::vector<double> numbers(const std::string& name) const;
  std::vector<std::string> texts(const std::string& name) const;

 private:
  GroupReader(const GroupReader& parent, const std::string& name);
  std::vector<std::string> members(int type) const;

  Hdf5Lock lock_;
  std::string path_;  ///< In the file, ending in a slash.
  Hdf5Id id_;
};

// These need the Hdf5Lock. `what` names the object in an InputError.
std::vector<std::string> attribute_names(std::int64_t object, const std::string& what);
std::vector<std::string> link_names(std::int64_t group, const std::string& what);

/// HDF5 tells open files apart by name, and tries that name on the disk, where it must find
/// nothing.
std::string name_for_file_in_memory();

}  // namespace patchscope
