#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pixreco/CUDAUtilities/Buffer.h>

namespace pixreco {

namespace detail {

class JobFiles;
std::shared_ptr<JobFiles> makeJobFiles();

struct JobFacts {
  std::optional<std::filesystem::path> data;
  Memory hostMemory = Memory::Host;
  std::uint32_t threads = 1;
  bool force = false;
  std::string shardName = {};
  /// Each module has a copy of the facts. This is how a message names the one that has this copy.
  std::string owner = "the job";
  /// True for a module's own files. Once the job has failed, such a file goes beside an old one and not in its place.
  /// The summary also lists only these as "Wrote". It is false for the job's outputs and reports.
  bool sparesOldFiles = true;
  /// All copies share this.
  std::shared_ptr<JobFiles> files = makeJobFiles();
};

}  // namespace detail

/// What modules may know of the job. It lives as long as they do.
class JobInfo {
 public:
  /// A file in the folder that --data gives. An absolute path stays as it is.
  std::filesystem::path dataPath(const std::filesystem::path& name) const;

  /// As dataPath, for a file that the job reads. The provenance then names it, and no output may replace it. Call this
  /// before the first event.
  std::filesystem::path inputPath(const std::filesystem::path& name) const;

  /// As inputPath, for a list of names and patterns such as `run*.raw`. A pattern's files come sorted, with numbers in
  /// numerical order. Throws if a pattern matches nothing.
  std::vector<std::filesystem::path> inputPaths(const std::vector<std::string>& names) const;

  /// Makes the summary and the provenance say that an input is incomplete. inputPaths() does this itself for an input
  /// that has a file NAME.incomplete beside it.
  void noteIncomplete(const std::filesystem::path& input) const;

  /// The inputs that have been named so far.
  const std::vector<std::filesystem::path>& inputs() const;

  /// The name for a file that a module writes. With --shard, each shard has its own.
  std::filesystem::path pathForShard(std::filesystem::path path) const;

  /// Where to keep data that may be copied to the GPU.
  Memory hostMemory() const { return facts_.hostMemory; }

  std::uint32_t threads() const { return facts_.threads; }

  friend const detail::JobFacts& factsOf(const JobInfo& job) { return job.facts_; }
  friend detail::JobFacts& factsOf(JobInfo& job) { return job.facts_; }

 private:
  detail::JobFacts facts_;
};

}  // namespace pixreco
