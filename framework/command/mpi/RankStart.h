#pragma once

#include "Ranks.h"
#include "job/Job.h"

namespace pixreco::command {

/// What each rank tells the first before any event is processed.
struct RankStart {
  static RankStart of(const detail::Job& job);
  /// For the exception that is being handled.
  static RankStart ofCurrentError();

  void serialize(Archive& archive) { archive(status, error, identities, options); }

  int status = 0;
  std::string error = {};
  std::vector<std::string> identities = {};  ///< of the job, and of the job with each of its outputs
  /// Those that are no part of a job's identity, but decide which events are done and where they go.
  std::map<std::string, std::string> options = {};
};

/// All ranks call this. It returns 0 if all can start and have the same job. Otherwise the first rank prints why not,
/// and all get the same exit status.
int agreeToStart(Ranks& ranks, const RankStart& mine);

}  // namespace pixreco::command
