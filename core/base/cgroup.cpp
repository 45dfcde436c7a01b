#include "core/base/cgroup.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace patchscope {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// A missing file, "max" and −1 all mean that there is no limit.
double read_limit(const std::filesystem::path& file) {
  long long limit = 0;
  return std::ifstream(file) >> limit && limit > 0 ? static_cast<double>(limit) : kUnlimited;
}

/// Microseconds of CPU time that are allowed in each period, over the period.
double cpu_quota(const std::filesystem::path& group) {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<double>(quota) / period : kUnlimited;
}

}  // namespace

CgroupLimits cgroup_limits(const std::filesystem::path& root) {
  CgroupLimits limits;
  const auto tighten = [&limits](const std::filesystem::path& group) {
    limits.cpus = std::min(limits.cpus, cpu_quota(group));
    limits.memory_bytes = std::min({limits.memory_bytes, read_limit(group / "memory.max"),
                                    read_limit(group / "memory.limit_in_bytes")});
  };
  // Each line is ID:CONTROLLERS:PATH. Version 2 names no controllers, and has no folder for them.
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    tighten(group);
    for (const auto& part : std::filesystem::path(path).relative_path()) tighten(group /= part);
  }
  return limits;
}

}  // namespace patchscope
