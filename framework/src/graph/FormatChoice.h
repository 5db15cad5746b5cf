// Chooses an output format by the ending of a path.
#pragma once

#include <string>

#include "Registry.h"

namespace pixreco::detail {

/// A path without any ending is HDF5, unless it is a folder.
std::string withDefaultSuffix(const std::string& path);

/// The format that takes the path. Throws a ConfigurationError that says which there are.
const ModuleType& formatFor(const std::string& path);

}  // namespace pixreco::detail
