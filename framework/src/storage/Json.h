#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace pixreco::detail {

/// An object keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// A byte that is not UTF-8, as in the name of a folder, becomes the replacement character.
inline std::string jsonText(const Json& json, int indent = 1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace pixreco::detail
