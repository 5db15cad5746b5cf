#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include <pixreco/framework/OutputFile.h>
#include <pixreco/framework/Setting.h>

namespace pixreco {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path, const JobInfo& job, Existing existing) : path_(std::move(path)) {
  std::error_code error;
  if (const fs::file_status status = fs::status(path_, error); fs::exists(status)) {
    const auto refuse = [&](const char* why) { throw ConfigurationError(fmt::format("{}: {}", path_.string(), why)); };
    for (const fs::path& input : job.inputs_) {
      if (fs::equivalent(input, path_, error)) refuse("the job reads this file, so it cannot write it");
    }
    if (!fs::is_regular_file(status)) refuse("this exists and is not a plain file");
    if (existing == Existing::KeepUnlessForced && !job.force_) refuse("the file exists; --force replaces it");
    path_ = fs::canonical(path_);  // write through a symbolic link, not over it
  }
  if (const fs::path folder = path_.parent_path(); !folder.empty() && !fs::create_directories(folder, error) && error) {
    throw std::system_error(error, fmt::format("{}: cannot create the folder", folder.string()));
  }
  fs::path temporary = path_;
  temporary.replace_filename(fmt::format(".{}.{}.partial", path_.filename().string(), getpid()));
  file_ = {std::fopen(temporary.c_str(), "wbx"), Discard{temporary}};
  if (!file_) fail();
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

void OutputFile::commit() {
  if (!file_) return;
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail();
  if (std::rename(file_.get_deleter().temporary.c_str(), path_.c_str()) != 0) fail();
  std::fclose(file_.release());
}

}  // namespace pixreco
