#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <pixreco/framework/JobInfo.h>

namespace pixreco::detail {

/// Knows every file that a job reads or writes, and refuses a path that would serve two purposes. Every OutputFile
/// claims its path here, so this covers outputs, reports, traces, pages and the files of any module. All refusals are
/// ConfigurationErrors.
class JobFiles {
 public:
  /// Reserves a path for an owner, such as a module. The same owner may claim it again.
  void claim(const std::filesystem::path& path, const std::string& owner);

  /// Reserves the names of all parts that an output may roll over into.
  void claimParts(const std::filesystem::path& output, const std::string& owner);

  /// Throws if something is at the path that may not be replaced.
  void checkReplaceable(const std::filesystem::path& path, bool forced) const;

  /// For when all inputs are known: a module may have claimed a path before another named it as an input.
  void checkClaimsAgainstInputs() const;

  bool isInput(const std::filesystem::path& path) const;

  /// A file that a module has committed.
  struct Written {
    std::filesystem::path path;
    std::filesystem::path oldFile = {};  ///< the one that it has not replaced, because the job failed
  };
  void noteWritten(Written file);
  std::vector<Written> written() const;

  // These two are filled before the first event.
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> incompleteInputs;

  std::atomic<bool> jobHasFailed = false;

 private:
  mutable std::mutex mutex_;
  // These give the owner by the absolute path, with all links resolved.
  std::map<std::filesystem::path, std::string> files_;
  std::map<std::filesystem::path, std::string> rollingOutputs_;
  std::vector<Written> written_;
};

inline JobFiles& filesOf(const JobInfo& job) { return *factsOf(job).files; }

}  // namespace pixreco::detail
