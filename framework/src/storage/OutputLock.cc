#include "OutputLock.h"

#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <memory>

#include <pixreco/framework/Setting.h>

#include "base/OutputPaths.h"

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view lockSuffix = ".lock";

/// On a file system that has no locks, no file counts as locked.
bool isLocked(const fs::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  if (!file) return false;
  const bool gotLock = flock(fileno(file.get()), LOCK_SH | LOCK_NB) == 0;
  return !gotLock && errno == EWOULDBLOCK;
}

}  // namespace

OutputLock::OutputLock(fs::path output) : output_(std::move(output)), path_(temporaryPathFor(output_, lockSuffix)) {
  const fs::path folder = folderOf(output_);
  std::error_code error;
  madeFolder_ = fs::create_directories(folder, error);
  if (error) throw std::system_error(error, fmt::format("{}: cannot create the folder", folder.string()));
  // With "e", a program that a module starts does not inherit the lock.
  file_ = std::fopen(path_.c_str(), "wxe");
  if (file_ == nullptr) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), fmt::format("{}: cannot write", output_.string()));
  }
  flock(fileno(file_), LOCK_EX);
}

OutputLock::~OutputLock() {
  std::fclose(file_);
  std::error_code ignored;
  fs::remove(path_, ignored);
  // This removes the folder only if it has stayed empty.
  if (madeFolder_ && !output_.has_filename()) fs::remove(output_, ignored);
}

void OutputLock::requireSoleWriter() const {
  for (const fs::path& other : temporaryFilesOf(output_, lockSuffix)) {
    if (other.filename() == path_.filename()) continue;
    if (isLocked(other))
      throw ConfigurationError(fmt::format("{}: another job is writing this output now", output_.string()));
    fs::remove(other);
  }
}

}  // namespace pixreco::detail
