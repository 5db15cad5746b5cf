#include <tbb/info.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

#include <pixreco/framework/detail/Cores.h>

namespace pixreco::detail {
namespace {

/// The quota of one control group, which may use so many microseconds of processor time in each period.
std::optional<std::uint32_t> quotaOfGroup(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  // Version 2 has both numbers in one file, and version 1 in two. "max" or -1 stands for no quota.
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota <= 0 || period <= 0) return std::nullopt;
  constexpr double mostCores = 1e6;
  return static_cast<std::uint32_t>(std::min(std::ceil(quota / period), mostCores));
}

}  // namespace

std::optional<std::uint32_t> coreQuota(const std::filesystem::path& membership, const std::filesystem::path& root) {
  std::optional<std::uint32_t> tightest;
  const auto consider = [&](const std::filesystem::path& group) {
    const std::optional<std::uint32_t> quota = quotaOfGroup(group);
    if (quota && (!tightest || *quota < *tightest)) tightest = quota;
  };

  // A line is ID:CONTROLLERS:PATH. Version 2 lists no controllers, and version 1 has a folder for each list.
  std::ifstream lines(membership);
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path)) {
    std::filesystem::path group = root / controllers;
    consider(group);
    for (const std::filesystem::path& name : std::filesystem::path(path).relative_path()) {
      group /= name;
      consider(group);
    }
  }
  return tightest;
}

std::uint32_t usableCores() {
  const auto allowed = static_cast<std::uint32_t>(tbb::info::default_concurrency());
  return std::min(allowed, coreQuota("/proc/self/cgroup", "/sys/fs/cgroup").value_or(allowed));
}

}  // namespace pixreco::detail
