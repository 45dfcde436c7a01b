#pragma once

#include <filesystem>
#include <limits>

namespace patchscope {

/// What a container or a cluster's scheduler allows this process. Infinite where there is no limit.
struct CgroupLimits {
  double cpus = std::numeric_limits<double>::infinity();
  double memory_bytes = std::numeric_limits<double>::infinity();
};

/// The tightest limits of the process's control group and of those above it, in either version of
/// cgroups. `root` is where /proc and /sys lie.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace patchscope
