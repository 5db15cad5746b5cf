#pragma once

#include "Job.h"

namespace pixreco::command {

/// One line on the back end, threads, streams and batch size.
std::string describe(const detail::Setup& setup);

std::string summaryText(const detail::Outcome& outcome);
std::string reportJson(const detail::Outcome& outcome);

/// The spans in the Trace Event Format, which Perfetto reads.
std::string traceJson(const detail::Outcome& outcome);

}  // namespace pixreco::command
