#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <pixreco/CUDAUtilities/Buffer.h>

namespace pixreco {

namespace detail {
struct JobFacts {
  std::optional<std::filesystem::path> data;
  Memory hostMemory = Memory::Host;
  std::uint32_t threads = 1;
  bool force = false;
  std::string shardName = {};
  std::vector<std::filesystem::path> inputs = {}, incompleteInputs = {};
};
}  // namespace detail

/// What modules may know of the job. It lives as long as they do.
class JobInfo {
 public:
  /// A file in the folder that --data gives; an absolute path stays as it is.
  std::filesystem::path dataPath(const std::filesystem::path& name) const;

  /// The same for a file that the job reads, which the provenance names and no output may replace. Call it before
  /// the first event.
  std::filesystem::path inputPath(const std::filesystem::path& name) const;

  /// The same for a list of names and patterns such as `run*.raw`. A pattern's files come sorted, with numbers in
  /// numerical order. Throws if one matches nothing.
  std::vector<std::filesystem::path> inputPaths(const std::vector<std::string>& names) const;

  /// Has the summary and the provenance say that an input is incomplete. inputPaths() sees to NAME.incomplete itself.
  void noteIncomplete(const std::filesystem::path& input) const { facts_.incompleteInputs.push_back(input); }

  /// The inputs that have been named so far.
  const std::vector<std::filesystem::path>& inputs() const { return facts_.inputs; }

  /// The name for a file that a module writes: with --shard, each shard has its own.
  std::filesystem::path pathForShard(std::filesystem::path path) const;

  /// Where to keep data that may be copied to the GPU.
  Memory hostMemory() const { return facts_.hostMemory; }

  std::uint32_t threads() const { return facts_.threads; }

  friend detail::JobFacts& factsOf(const JobInfo& job) { return job.facts_; }

 private:
  mutable detail::JobFacts facts_;
};

}  // namespace pixreco
