#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include <pixreco/framework/OutputFile.h>

#include "base/OutputPaths.h"

namespace pixreco {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path, const JobInfo& job, std::string replaceable)
    : path_(std::move(path)), forced_(factsOf(job).force), replaceable_(std::move(replaceable)) {
  detail::checkReplaceable(path_, job, mayReplace());
  std::error_code error;
  if (fs::is_symlink(path_, error) && fs::exists(path_, error)) path_ = fs::canonical(path_);  // write through it
  if (const fs::path folder = path_.parent_path(); !folder.empty() && !fs::create_directories(folder, error) && error) {
    throw std::system_error(error, fmt::format("{}: cannot create the folder", folder.string()));
  }
  const fs::path temporary = detail::temporaryPathFor(path_);
  file_ = {std::fopen(temporary.c_str(), "wbx"), Discard{temporary}};
  if (!file_) fail();
}

bool OutputFile::mayReplace() const {
  if (std::error_code error; forced_ || replaceable_.empty() || !fs::is_regular_file(path_, error)) return forced_;
  std::string start(replaceable_.size(), '\0');
  std::ifstream(path_).read(start.data(), std::ssize(start));
  return start == replaceable_ || fs::is_empty(path_);
}

void OutputFile::Discard::operator()(std::FILE* file) const noexcept {
  std::fclose(file);
  std::remove(temporary.c_str());
}

void OutputFile::fail() {
  const int cause = errno;
  file_.reset();
  throw std::system_error(cause, std::generic_category(), fmt::format("{}: cannot write", path_.string()));
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (!file_) throw std::logic_error(fmt::format("{}: written to after it was closed", path_.string()));
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::rewind() {
  if (file_ && std::fseek(file_.get(), 0, SEEK_SET) != 0) fail();
}

void OutputFile::flush() {
  if (!file_) return;
  // By name, since a library may have made the file anew.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> named(std::fopen(temporaryPath().c_str(), "rb"), std::fclose);
  if (!named || std::fflush(file_.get()) != 0 || fsync(fileno(named.get())) != 0) fail();
}

void OutputFile::commit() {
  if (!file_) return;
  flush();
  if (std::error_code error; !mayReplace() && fs::exists(path_, error)) {
    std::fclose(file_.release());
    throw std::runtime_error(fmt::format("{}: something else has made this file meanwhile; this job's is kept as {}",
                                         path_.string(), temporaryPath().string()));
  }
  if (std::rename(temporaryPath().c_str(), path_.c_str()) != 0) fail();
  std::fclose(file_.release());
}

void OutputFile::commit(const Summary& summary) {
  if (!summary.worthKeeping()) return;
  const fs::path mark = detail::incompleteMarkOf(path_);
  if (!summary.complete() && !std::ofstream(mark)) fail();
  commit();
  if (summary.complete()) fs::remove(mark);
}

}  // namespace pixreco
