#include "JobFiles.h"

#include <fmt/format.h>

#include <algorithm>

#include <pixreco/framework/Setting.h>

#include "OutputPaths.h"

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

/// One name for all spellings of a path. Of the file's folders, only some may exist so far.
fs::path resolvedPath(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path resolved = fs::weakly_canonical(absolute, error);
  return error ? absolute.lexically_normal() : resolved;
}

/// Whether `inner` is `outer` or lies below it.
bool isWithin(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

/// Whether the file is one of the output's parts, or lies in one.
bool belongsToParts(const fs::path& file, const fs::path& output) {
  const fs::path folder = output.parent_path();
  if (file == folder || !isWithin(file, folder)) return false;
  const fs::path nameInFolder = *file.lexically_relative(folder).begin();
  return partNumberOf(output, nameInFolder).has_value();
}

[[noreturn]] void refusePath(const fs::path& path, std::string_view cause) {
  throw ConfigurationError(fmt::format("{}: {}", path.string(), cause));
}

[[noreturn]] void refuseClash(const fs::path& path, const std::string& firstOwner, const std::string& secondOwner) {
  refusePath(path, fmt::format("both {} and {} would write here; give each its own path", firstOwner, secondOwner));
}

constexpr const char* inputIsOutput = "the job reads this file, so it cannot write it";

}  // namespace

std::shared_ptr<JobFiles> makeJobFiles() { return std::make_shared<JobFiles>(); }

void JobFiles::claim(const fs::path& path, const std::string& owner) {
  const fs::path file = resolvedPath(path);
  const std::scoped_lock lock(mutex_);
  for (const auto& [output, otherOwner] : rollingOutputs_) {
    if (!belongsToParts(file, output)) continue;
    if (otherOwner != owner) refuseClash(path, otherOwner, owner);
    return;  // The parts are not listed one by one, since a job may have any number of them.
  }
  for (const auto& [otherFile, otherOwner] : files_) {
    const bool overlaps = isWithin(file, otherFile) || isWithin(otherFile, file);
    if (overlaps && otherOwner != owner) refuseClash(path, otherOwner, owner);
  }
  files_.emplace(file, owner);
}

void JobFiles::claimParts(const fs::path& output, const std::string& owner) {
  const fs::path resolved = resolvedPath(folderOf(output)) / output.filename();
  const std::scoped_lock lock(mutex_);
  for (const auto& [file, otherOwner] : files_) {
    if (otherOwner != owner && belongsToParts(file, resolved)) refuseClash(file, otherOwner, owner);
  }
  const std::string& firstOwner = rollingOutputs_.emplace(resolved, owner).first->second;
  if (firstOwner != owner) refuseClash(output, firstOwner, owner);
}

bool JobFiles::isInput(const fs::path& path) const {
  std::error_code missing;
  if (!fs::exists(path, missing)) return false;
  return std::ranges::any_of(inputs, [&](const fs::path& input) { return fs::equivalent(input, path, missing); });
}

void JobFiles::checkReplaceable(const fs::path& path, bool forced) const {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (!fs::exists(status)) return;
  if (isInput(path)) refusePath(path, inputIsOutput);
  if (!fs::is_regular_file(status)) refusePath(path, "this exists and is not a plain file");
  if (!forced) refusePath(path, "the file exists; --force replaces it");
}

void JobFiles::checkClaimsAgainstInputs() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [file, owner] : files_) {
    if (isInput(file)) refusePath(file, inputIsOutput);
  }
}

void JobFiles::noteWritten(Written file) {
  const std::scoped_lock lock(mutex_);
  written_.push_back(std::move(file));
}

std::vector<JobFiles::Written> JobFiles::written() const {
  const std::scoped_lock lock(mutex_);
  return written_;
}

}  // namespace pixreco::detail
