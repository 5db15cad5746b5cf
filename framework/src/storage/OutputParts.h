#pragma once

#include "Provenance.h"
#include "base/JobFiles.h"

namespace pixreco::detail {

/// The files of an output on the disk. Without --rollover the output is its own only part, which has the number 0.
class OutputParts {
 public:
  OutputParts(const OutputFormat& format, std::filesystem::path path, std::vector<StoredTable> tables, bool rollsOver);

  /// The same parts at the place where they are written while an old output is still in their way.
  OutputParts unfinished() const;
  OutputParts withRollover(bool rollsOver) const { return {*format_, path_, tables_, rollsOver}; }

  const std::filesystem::path& path() const { return path_; }
  bool rollsOver() const { return rollsOver_; }
  std::filesystem::path pathOf(std::uint64_t part) const;

  /// The files that this job makes for a part. The last of them gets its name last.
  std::vector<std::filesystem::path> filesOf(std::uint64_t part) const;
  bool isClosed(std::uint64_t part) const;
  /// The parts of which any file exists, whoever made it.
  std::vector<std::uint64_t> existing() const;

  /// Gives nothing unless a part that pixreco wrote is there. A file that only has a part's name does not count.
  std::optional<Provenance> provenanceOf(std::uint64_t part) const;
  /// The files of such a part, whose tables may be other than this job's.
  std::vector<std::filesystem::path> storedFilesOf(std::uint64_t part) const;

  std::unique_ptr<TableWriter> create(std::uint64_t part, const JobInfo& job) const;

  /// Throws unless all parts from this one on that pixreco wrote may be removed.
  void checkRemovableFrom(std::uint64_t first, const JobFiles& files, bool forced) const;
  /// Removes those parts.
  void removeFrom(std::uint64_t first) const;
  /// Removes the temporary files that a killed job has left of a part.
  void removeTemporaryFiles(std::uint64_t part) const;

  /// Gives a closed part the name of the same part of `target`, in place of what is there.
  void moveTo(const OutputParts& target, std::uint64_t part, const JobFiles& files) const;
  /// If a part is a folder and is empty, this removes it.
  void removeEmptyFolder(std::uint64_t part) const;

 private:
  const OutputFormat* format_;
  std::filesystem::path path_;
  std::vector<StoredTable> tables_;
  bool rollsOver_;
};

}  // namespace pixreco::detail
