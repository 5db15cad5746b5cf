// An installation may be moved, so its parts are found from where the framework's library is. A build folder has the
// same layout.
#pragma once

#include <filesystem>

namespace pixreco::detail {

std::filesystem::path installationPrefix();
inline std::filesystem::path pluginFolder() { return installationPrefix() / "lib/pixreco"; }
inline std::filesystem::path sharedFolder() { return installationPrefix() / "share/pixreco"; }

const char* version();

}  // namespace pixreco::detail
