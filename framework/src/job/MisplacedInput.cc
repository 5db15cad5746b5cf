#include "MisplacedInput.h"

#include <fmt/format.h>

#include <pixreco/framework/Setting.h>

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

std::string adviceFor(std::string_view message, const JobInfo& job) {
  if (!factsOf(job).data) return "";
  std::error_code missing;
  for (const fs::path& input : job.inputs()) {
    const bool isCulprit = message.find(input.string() + ':') != std::string_view::npos && !fs::exists(input, missing);
    const fs::path name = input.lexically_relative(*factsOf(job).data);
    if (isCulprit && fs::is_regular_file(name, missing)) return adviceOnMisplaced(name);
  }
  return "";
}

}  // namespace

std::string adviceOnMisplaced(const fs::path& name) {
  return fmt::format("; {} is in the current folder, but inputs are found from --data, so name it as {}", name.string(),
                     fs::absolute(name).lexically_normal().string());
}

void rethrowWithAdvice(const JobInfo& job) {
  try {
    throw;
  } catch (const std::runtime_error& error) {
    const std::string advice = adviceFor(error.what(), job);
    if (advice.empty()) throw;
    if (dynamic_cast<const ConfigurationError*>(&error) != nullptr) throw ConfigurationError(error.what() + advice);
    throw std::runtime_error(error.what() + advice);
  }
}

}  // namespace pixreco::detail
