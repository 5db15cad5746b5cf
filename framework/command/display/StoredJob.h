#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

#include <pixreco/io/detail/ScratchFile.h>

namespace pixreco::command {

/// A job that reads an output again, with as much of its conditions as can be had.
class StoredJob {
 public:
  /// `hasData` says whether the user has given the folder of the files that the first job read.
  StoredJob(const std::string& path, bool hasData);

  /// Its `source` and its `conditions`, as YAML. They may name temporary files, which last as long as this object.
  const std::string& configuration() const { return configuration_; }

 private:
  nlohmann::json conditionsInOutput(const nlohmann::json& entries, const std::string& provenance);
  std::string writeTemporaryFile(const std::vector<std::string>& lines);

  std::string configuration_;
  std::vector<detail::ScratchFile> files_;
};

}  // namespace pixreco::command
