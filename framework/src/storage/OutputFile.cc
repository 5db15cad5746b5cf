#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include <pixreco/framework/OutputFile.h>

#include "base/JobFiles.h"
#include "base/OutputPaths.h"

namespace pixreco {

namespace fs = std::filesystem;

namespace {

/// Where a job that fails puts its file, so that the old one stays.
fs::path unfinishedPathFor(const fs::path& path) { return path.string() + ".unfinished"; }

}  // namespace

OutputFile::OutputFile(fs::path path, const JobInfo& job, std::string replaceable)
    : path_(std::move(path)), job_(job), replaceable_(std::move(replaceable)) {
  detail::JobFiles& files = detail::filesOf(job);
  files.claim(path_, factsOf(job).owner);
  files.checkReplaceable(path_, factsOf(job).force || replacesWithoutForce());
  path_ = detail::throughLink(path_);
  if (factsOf(job).force && factsOf(job).sparesOldFiles && fs::exists(path_)) {
    files.claim(unfinishedPathFor(path_), factsOf(job).owner);
    files.checkReplaceable(unfinishedPathFor(path_), true);
  }

  const fs::path folder = detail::folderOf(path_);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, fmt::format("{}: cannot create the folder", folder.string()));

  const fs::path temporary = detail::temporaryPathFor(path_);
  file_ = {std::fopen(temporary.c_str(), "wbx"), Discard{temporary}};
  if (!file_) fail();
}

void OutputFile::Discard::operator()(std::FILE* file) const noexcept {
  std::fclose(file);
  std::remove(temporary.c_str());
}

const fs::path& OutputFile::temporaryPath() const {
  givenToLibrary_ = true;
  return temporary();
}

bool OutputFile::replacesWithoutForce() const {
  std::error_code missing;
  if (replaceable_.empty() || !fs::is_regular_file(path_, missing)) return false;
  std::string start(replaceable_.size(), '\0');
  std::ifstream(path_).read(start.data(), std::ssize(start));
  return start == replaceable_ || fs::is_empty(path_);
}

bool OutputFile::isTakenByAnother() const {
  std::error_code missing;
  return !factsOf(job_).force && fs::exists(path_, missing) && !replacesWithoutForce();
}

bool OutputFile::mustSpareOldFile() const {
  const detail::JobFacts& facts = factsOf(job_);
  if (!facts.force || !facts.sparesOldFiles || !facts.files->jobHasFailed) return false;
  std::error_code missing;
  return fs::exists(path_, missing) && !replacesWithoutForce();
}

/// Reports the system call that has just failed.
void OutputFile::fail() {
  const int cause = errno;
  file_.reset();
  throw std::system_error(cause, std::generic_category(), fmt::format("{}: cannot write", path_.string()));
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (!file_) throw std::logic_error(fmt::format("{}: written to after it was closed", path_.string()));
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::rewind() {
  if (!file_) return;
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail();
}

void OutputFile::flush() {
  if (!file_) return;
  if (std::fflush(file_.get()) != 0) fail();
  // The file is opened again by its name, since a library may have removed it and made it anew.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> named(std::fopen(temporary().c_str(), "rb"), std::fclose);
  if (!named) fail();
  if (fsync(fileno(named.get())) != 0) fail();
}

void OutputFile::checkCommit() const {
  if (isTakenByAnother())
    throw std::runtime_error(fmt::format("{}: something else has made this file meanwhile", path_.string()));
}

void OutputFile::keep() {
  if (file_) std::fclose(file_.release());
}

void OutputFile::commit() {
  if (!file_) return;
  flush();
  if (givenToLibrary_ && fs::is_empty(temporary())) {
    file_.reset();
    throw std::runtime_error(fmt::format("{}: nothing was written to its temporary file", path_.string()));
  }
  if (isTakenByAnother()) {
    keep();
    throw std::runtime_error(fmt::format("{}: something else has made this file meanwhile; this job's is kept as {}",
                                         path_.string(), temporary().string()));
  }
  detail::JobFiles::Written written{path_};
  if (mustSpareOldFile()) written = {.path = unfinishedPathFor(path_), .oldFile = path_};
  closeAndRename(written.path);
  // The job's outputs are listed by their series, which knows where they end up.
  if (factsOf(job_).sparesOldFiles) detail::filesOf(job_).noteWritten(std::move(written));
}

/// A network file system may report a failed write only when the file is closed, so that comes first.
void OutputFile::closeAndRename(const fs::path& name) {
  const bool closed = std::fclose(file_.release()) == 0;
  if (closed && std::rename(temporary().c_str(), name.c_str()) == 0) return;
  const int cause = errno;
  std::remove(temporary().c_str());
  errno = cause;
  fail();
}

void OutputFile::commit(const Summary& summary) {
  if (!summary.worthKeeping()) return;
  const fs::path mark = detail::incompleteMarkOf(path_);
  // The mark comes before the file and goes after it, so that a kill never leaves an incomplete file without one.
  if (!summary.complete() && !mustSpareOldFile()) {
    const std::ofstream emptyFile(mark);
    if (!emptyFile) fail();
  }
  commit();
  if (summary.complete()) fs::remove(mark);
}

}  // namespace pixreco
