#include "OutputFolder.h"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "CsvFormat.h"

namespace pixreco::csv {
namespace {

namespace fs = std::filesystem;

using OpenFolder = std::unique_ptr<DIR, int (*)(DIR*)>;

/// Makes jobs that end at the same moment take turns, where the file system has locks. The lock lasts while the result
/// lives.
OpenFolder lockFolder(const fs::path& path) {
  OpenFolder folder(opendir(path.c_str()), closedir);
  if (folder) flock(dirfd(folder.get()), LOCK_EX);
  return folder;
}

/// The files that the output in a folder has beside those of every output. There are none if it cannot be read.
std::vector<fs::path> optionalFilesIn(const fs::path& folder) {
  try {
    OutputMetadata earlier;
    earlier.provenance = contentsOf(folder / provenanceFile);
    std::vector<fs::path> files = {folder / histogramsFile};
    for (const StoredTable& table : earlier.readProvenance(folder)) files.push_back(pathOf(folder, table));
    return files;
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, const JobInfo& job)
    : path_(std::move(path)), job_(job), isNew_(!fs::exists(path_)) {}

/// A folder that did not exist is taken away again, if nothing has been left in it.
OutputFolder::~OutputFolder() {
  files_.clear();
  std::error_code notEmpty;
  if (isNew_) fs::remove(path_, notEmpty);
}

OutputFile& OutputFolder::add(const std::string& name) {
  files_.push_back({name, std::make_unique<OutputFile>(path_ / name, job_)});
  return *files_.back().contents;
}

void OutputFolder::drop(const std::string& name) {
  std::erase_if(files_, [&](const File& file) { return file.name == name; });
}

/// The files of an earlier output that this one does not replace. They would pass for part of it.
std::vector<fs::path> OutputFolder::staleFiles() const {
  std::vector<fs::path> stale = optionalFilesIn(path_);
  for (const File& file : files_) std::erase(stale, path_ / file.name);
  std::error_code missing;
  for (const fs::path& input : job_.inputs())
    std::erase_if(stale, [&](const fs::path& file) { return fs::equivalent(file, input, missing); });
  return stale;
}

/// Moves all files into a new hidden folder, where they are an output of their own.
fs::path OutputFolder::keepAside() {
  std::string aside = path_ / ".kept-XXXXXX";
  if (mkdtemp(aside.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), fmt::format("{}: cannot create the folder", aside));
  for (File& file : files_) {
    const fs::path temporary = file.contents->temporaryPath();
    file.contents->keep();
    fs::rename(temporary, fs::path(aside) / file.name);
  }
  return aside;
}

void OutputFolder::commit() {
  for (File& file : files_) file.contents->flush();

  const OpenFolder lock = lockFolder(path_);
  try {
    for (const File& file : files_) file.contents->checkCommit();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}; this job's output is kept as {}/", error.what(), keepAside().string()));
  }

  // The provenance goes first and comes back last, so a folder that has one is never a mix of two jobs.
  const std::vector<fs::path> stale = staleFiles();
  fs::remove(path_ / provenanceFile);
  for (const fs::path& file : stale) fs::remove(file);
  for (File& file : files_) file.contents->commit();
}

}  // namespace pixreco::csv
