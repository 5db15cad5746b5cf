// Where the real events and their known results are. They are other people's, and so not in the repository.
#pragma once

#include <fmt/format.h>

#include <cstdlib>

#include "Harness.h"

namespace pixreco::test {

inline std::string environmentVariable(const char* name, const char* byDefault) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : byDefault;
}

inline std::string reference() { return environmentVariable("PIXRECO_REFERENCE_DATA", ""); }

inline std::optional<std::string> whyNoReference() {
  if (reference().empty()) return "PIXRECO_REFERENCE_DATA is not set";
  return std::nullopt;
}

/// Runs one of the scripts that come with the reference data.
inline CommandResult referenceScript(const std::string& name, const std::string& arguments) {
  const std::string python = environmentVariable("PIXRECO_PYTHON", "python3");
  return shell(fmt::format("'{}' -B '{}/scripts/{}' {}", python, reference(), name, arguments));
}

}  // namespace pixreco::test
