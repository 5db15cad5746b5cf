#pragma once

#include <filesystem>
#include <vector>

namespace pixreco::detail {

/// A loaded plugin, followed by the libraries of its own that it links, directly or not. Those are pixreco's, and any
/// in the plugin's folder. The system's libraries are left out, since they may differ between the machines of a job.
std::vector<std::filesystem::path> withItsOwnLibraries(const std::filesystem::path& plugin);

}  // namespace pixreco::detail
