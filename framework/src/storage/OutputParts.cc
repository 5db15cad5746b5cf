#include "OutputParts.h"

#include <algorithm>

#include "StoredOutput.h"
#include "base/OutputPaths.h"

namespace pixreco::detail {

namespace fs = std::filesystem;

namespace {

bool isPresent(const fs::path& path) {
  std::error_code missing;
  return fs::exists(path, missing);
}

}  // namespace

OutputParts::OutputParts(const OutputFormat& format, fs::path path, std::vector<StoredTable> tables, bool rollsOver)
    : format_(&format), path_(std::move(path)), tables_(std::move(tables)), rollsOver_(rollsOver) {}

OutputParts OutputParts::unfinished() const {
  // A file cannot be renamed from one disk to another, so the new file goes beside the one that a link leads to.
  const bool isOneFile = path_.has_filename() && !rollsOver_;
  const fs::path place = isOneFile ? throughLink(path_).replace_filename(path_.filename()) : path_;
  return {*format_, unfinishedPathOf(place), tables_, rollsOver_};
}

fs::path OutputParts::pathOf(std::uint64_t part) const { return rollsOver_ ? partPath(path_, part) : path_; }

std::vector<fs::path> OutputParts::filesOf(std::uint64_t part) const { return format_->files(pathOf(part), tables_); }

bool OutputParts::isClosed(std::uint64_t part) const { return isPresent(filesOf(part).back()); }

std::vector<std::uint64_t> OutputParts::existing() const {
  std::vector<std::uint64_t> parts = rollsOver_ ? existingParts(path_) : std::vector<std::uint64_t>{0};
  std::erase_if(parts, [&](std::uint64_t part) { return std::ranges::none_of(filesOf(part), isPresent); });
  return parts;
}

std::optional<Provenance> OutputParts::provenanceOf(std::uint64_t part) const {
  if (!isClosed(part)) return std::nullopt;
  try {
    const std::unique_ptr<TableReader> reader = openReader(pathOf(part));
    Provenance provenance = Provenance::read(reader->metadata, pathOf(part));
    if (rollsOver_ && provenance.covers.rollover == 0) return std::nullopt;
    return provenance;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::vector<fs::path> OutputParts::storedFilesOf(std::uint64_t part) const {
  if (!provenanceOf(part)) return {};
  return format_->files(pathOf(part), openReader(pathOf(part))->tables);
}

std::unique_ptr<TableWriter> OutputParts::create(std::uint64_t part, const JobInfo& job) const {
  return format_->create(pathOf(part), tables_, job);
}

void OutputParts::checkRemovableFrom(std::uint64_t first, const JobFiles& files, bool forced) const {
  for (const std::uint64_t part : existing()) {
    if (part < first) continue;
    for (const fs::path& file : storedFilesOf(part)) files.checkReplaceable(file, forced);
  }
}

void OutputParts::removeFrom(std::uint64_t first) const {
  for (const std::uint64_t part : existing()) {
    if (part < first) continue;
    std::vector<fs::path> files = storedFilesOf(part);
    std::ranges::reverse(files);  // The file that says that the part is whole goes first.
    for (const fs::path& file : files) fs::remove(file);
    removeEmptyFolder(part);
  }
}

void OutputParts::removeTemporaryFiles(std::uint64_t part) const {
  for (const fs::path& file : filesOf(part)) {
    for (const fs::path& temporary : temporaryFilesOf(file)) fs::remove(temporary);
  }
}

void OutputParts::moveTo(const OutputParts& target, std::uint64_t part, const JobFiles& files) const {
  const std::vector<fs::path> sources = filesOf(part);
  const std::vector<fs::path> names = target.filesOf(part);
  std::vector<fs::path> destinations;
  for (const fs::path& name : names) destinations.push_back(throughLink(name));
  const std::vector<fs::path> oldFiles = target.storedFilesOf(part);

  // The last of several files goes first and comes back last, so a part that has it is never a mix of two jobs.
  if (destinations.size() > 1) fs::remove(destinations.back());
  // A table that only the old part has would pass for one of the new part's.
  for (const fs::path& file : oldFiles) {
    if (std::ranges::count(names, file) == 0 && !files.isInput(file)) fs::remove(file);
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    fs::create_directories(folderOf(destinations[i]));
    if (isPresent(sources[i])) {
      fs::rename(sources[i], destinations[i]);
    } else {
      fs::remove(destinations[i]);  // A format may list a file that only some outputs have.
    }
  }
  removeEmptyFolder(part);
}

void OutputParts::removeEmptyFolder(std::uint64_t part) const {
  if (path_.has_filename()) return;
  std::error_code notEmpty;
  fs::remove(pathOf(part), notEmpty);
}

}  // namespace pixreco::detail
