#include "Report.h"

namespace pixreco::detail {

ReportFiles::ReportFiles(const Options& options, const JobInfo& job) {
  if (*options.report) report_.emplace(**options.report, job, reportStart);
  if (*options.trace) trace_.emplace(**options.trace, job, R"({"traceEvents")");
}

void ReportFiles::write(const Outcome& outcome) {
  if (report_) {
    report_->write(reportJson(outcome));
    report_->commit();
  }
  if (trace_) {
    trace_->write(traceJson(outcome));
    trace_->commit();
  }
}

}  // namespace pixreco::detail
