#pragma once

#include <string>
#include <vector>

namespace pixreco::detail {

/// "unknown WHAT 'NAME'; did you mean ...?", with the nearest of the valid names and, if they are few, all of them.
std::string unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& valid);

}  // namespace pixreco::detail
