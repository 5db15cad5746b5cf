#pragma once

#include <string>
#include <vector>

namespace pixreco::detail {

/// Prints a warning on the standard error, unless the process has printed the same one before. Any thread may call it.
void warnOnce(const std::string& message);

/// All warnings of this process, in the order in which they came.
std::vector<std::string> warningsSoFar();

}  // namespace pixreco::detail
