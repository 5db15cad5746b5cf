#pragma once

#include <string_view>

namespace pixreco::detail {

/// Loads the plugin that has the output format with this suffix, and gives the address of one of its `extern "C"`
/// functions. So another plugin can use a large library, such as HDF5, without every job having to load it.
void* functionOfFormat(std::string_view suffix, const char* name);

}  // namespace pixreco::detail
