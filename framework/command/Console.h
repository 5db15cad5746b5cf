#pragma once

#include "job/Job.h"
#include "job/Report.h"

namespace pixreco::command {

/// Prints a line on standard error. Unlike fmt::print it does not throw, since a job must go on if no one listens.
void tellUser(const std::string& line);

/// Tells the user about a job: its setup, progress and summary, and the report and the trace.
class Console {
 public:
  explicit Console(detail::Job& job) : job_(job), reports_(job.options(), job.info()) {}

  /// Calls Job::process, and shows a progress bar meanwhile.
  detail::Outcome process(const std::function<bool()>& goOn);

  /// Prints the summary and writes the files. Returns the exit status.
  int conclude(const detail::Outcome& outcome);

 private:
  detail::Job& job_;
  detail::ReportFiles reports_;
};

}  // namespace pixreco::command
