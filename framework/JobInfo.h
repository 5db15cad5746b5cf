#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <pixreco/CUDAUtilities/Buffer.h>

namespace pixreco {

namespace detail {
class Job;
}

/// What modules may know of the job. It lives as long as they do.
class JobInfo {
 public:
  /// A file in the folder that --data gives; an absolute path stays as it is.
  std::filesystem::path dataPath(const std::filesystem::path& name) const;

  /// The same for a file that the job reads, and that no output may therefore replace. Call it before the first event.
  std::filesystem::path inputPath(const std::filesystem::path& name) const;

  /// Where to keep data that may be copied to the GPU.
  Memory hostMemory() const { return hostMemory_; }

  std::uint32_t threads() const { return threads_; }

 private:
  friend class detail::Job;
  friend class OutputFile;

  std::optional<std::filesystem::path> data_;
  Memory hostMemory_ = Memory::Host;
  std::uint32_t threads_ = 1;
  bool force_ = false;
  mutable std::vector<std::filesystem::path> inputs_;
};

}  // namespace pixreco
