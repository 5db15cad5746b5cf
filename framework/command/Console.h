#pragma once

#include "job/Job.h"
#include "job/Report.h"

namespace pixreco::command {

/// The first SIGINT or SIGTERM after this makes interrupted() true. A second one kills, as usual.
void stopGentlyOnSignals();
bool interrupted();

/// Tells the user of a job: its setup, progress and summary, and the report and the trace.
class Console {
 public:
  explicit Console(detail::Job& job) : job_(job), reports_(job.options(), job.info()) {}

  /// Job::process with a progress bar.
  detail::Outcome process(const std::function<bool()>& goOn);

  /// Returns the exit status.
  int conclude(const detail::Outcome& outcome);

 private:
  detail::Job& job_;
  detail::ReportFiles reports_;
};

}  // namespace pixreco::command
