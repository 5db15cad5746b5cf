#pragma once

#include "../CommandLine.h"

namespace pixreco::command {

/// Runs this rank's share of the job. The first rank gathers all events and sums, and ends the job as a single
/// process would. Returns the exit status.
int runOnRanks(const CommandLine& line);

}  // namespace pixreco::command
