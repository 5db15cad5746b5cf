#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace pixreco::detail {

/// The cores that this process can keep busy. They are those of its affinity mask, or fewer if a container or a
/// batch system has given it a quota of processor time.
std::uint32_t usableCores();

/// The tightest quota, rounded up to whole cores, of the control groups that `membership` lists and of their parents.
/// `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup.
std::optional<std::uint32_t> coreQuota(const std::filesystem::path& membership, const std::filesystem::path& root);

}  // namespace pixreco::detail
