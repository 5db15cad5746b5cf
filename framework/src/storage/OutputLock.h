#pragma once

#include <cstdio>
#include <filesystem>

namespace pixreco::detail {

/// Shows other jobs that this one is writing an output. It is a hidden, empty file beside the output, on which the job
/// holds a lock. The system lifts the lock when the job ends in any way, so what a killed job left can be told from
/// what a running job is using.
class OutputLock {
 public:
  /// Creates the folders that lead to the output.
  explicit OutputLock(std::filesystem::path output);
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock();

  /// Throws a ConfigurationError if another job is writing the output. Removes the locks of killed jobs.
  void requireSoleWriter() const;

 private:
  std::filesystem::path output_;
  std::filesystem::path path_;
  std::FILE* file_ = nullptr;
  bool madeFolder_ = false;
};

}  // namespace pixreco::detail
