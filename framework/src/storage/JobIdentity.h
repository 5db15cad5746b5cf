#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <pixreco/framework/OutputFormat.h>

#include "graph/Graph.h"

namespace pixreco::detail {

class ConditionsStore;

/// The key of the StoredConditions in the provenance.
constexpr const char* storedConditionsKey = "storedConditions";

/// The files that a job reads, by what reads them.
struct JobInputs {
  std::vector<std::filesystem::path> ofSource;
  std::vector<std::filesystem::path> ofModules;
  std::vector<std::filesystem::path> ofConditions;
  std::vector<std::filesystem::path> incomplete;
};

/// The one record of what decides a job's results: the resolved parameters, the inputs, the conditions and the code of
/// the plugins. merge, --resume and MPI ranks all ask it whether two jobs are the same. It is the part of the
/// provenance that all shards and parts of a job have in common.
class JobIdentity {
 public:
  /// This reads the conditions files and the plugins' libraries, for their checksums.
  JobIdentity(const Configuration& configuration, const Graph& graph, const Options& options, const JobInputs& inputs);
  explicit JobIdentity(std::string json) : json_(std::move(json)) {}

  /// The record with the tables and the filter of one of the job's outputs.
  JobIdentity withOutput(const Outputs& output) const;

  /// Adds the StoredConditions. They take no part in difference(), since their files and parameters already do.
  void storeConditions(const ConditionsStore& conditions);
  /// Takes those of another record of the same job, if it has any.
  void takeStoredConditions(const JobIdentity& other);

  /// The first thing that makes the other a different job, leaving aside how, where and how far each was run.
  std::optional<std::string> difference(const JobIdentity& other) const;

  /// False for an output of the first release, which recorded only the configuration as it was written. If either of
  /// two jobs is such, they are compared by that.
  bool isResolved() const;
  void forgetResolved();

  /// Removes a key from the options of the recorded configuration.
  void forgetOption(const char* key);

  /// A JSON object. It is kept as text so that the JSON library stays out of this header.
  const std::string& json() const { return json_; }

 private:
  std::string json_;
};

}  // namespace pixreco::detail
