// The names that outputs and their helper files get. The path of an output that is a folder ends in a slash.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace pixreco::detail {

/// The folder in which the file lies, or the folder itself if the path ends in a slash. It is never empty.
std::filesystem::path folderOf(const std::filesystem::path& path);

/// The file that a symbolic link leads to. Any other path stays as it is.
std::filesystem::path throughLink(const std::filesystem::path& path);

constexpr std::string_view temporarySuffix = ".partial";

/// A hidden name beside the path, which no other job has: hits.h5 gets .hits.h5.1a2b3c4d.partial.
std::filesystem::path temporaryPathFor(const std::filesystem::path& path, std::string_view suffix = temporarySuffix);

/// The files with such a name that exist.
std::vector<std::filesystem::path> temporaryFilesOf(const std::filesystem::path& path,
                                                    std::string_view suffix = temporarySuffix);

inline std::filesystem::path incompleteMarkOf(const std::filesystem::path& path) {
  return path.string() + ".incomplete";
}

/// Where a job writes while an old output is still in the place of its own: hits.unfinished.h5 for hits.h5, and
/// out/unfinished/ for out/.
std::filesystem::path unfinishedPathOf(const std::filesystem::path& output);

/// hits.h5 rolls over into hits-00000.h5, and out/ into out/part-00000/.
std::filesystem::path partPath(const std::filesystem::path& output, std::uint64_t part);

/// The number of the output's part that has this name, if there can be one.
std::optional<std::uint64_t> partNumberOf(const std::filesystem::path& output, const std::filesystem::path& name);

/// The numbers of the parts that exist, in rising order.
std::vector<std::uint64_t> existingParts(const std::filesystem::path& output);

}  // namespace pixreco::detail
