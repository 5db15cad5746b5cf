#pragma once

#include <pixreco/framework/JobInfo.h>

namespace pixreco::detail {

/// Throws a ConfigurationError if something is at the path that an output must not replace.
void checkReplaceable(const std::filesystem::path& path, const JobInfo& job, bool forced);

/// A hidden name beside the path, which no other job has.
std::filesystem::path temporaryPathFor(const std::filesystem::path& path);

/// The temporary files that a killed job left for this one.
std::vector<std::filesystem::path> leftoversOf(const std::filesystem::path& path);

inline std::filesystem::path incompleteMarkOf(const std::filesystem::path& path) {
  return path.string() + ".incomplete";
}

/// hits.h5 rolls over into hits-00000.h5, and out/ into out/part-00000/.
std::filesystem::path partPath(const std::filesystem::path& path, std::uint64_t part);

/// The numbers of the parts that are there, ascending.
std::vector<std::uint64_t> existingParts(const std::filesystem::path& path);

}  // namespace pixreco::detail
