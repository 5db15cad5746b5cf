#pragma once

#include <cmath>

#include <pixreco/framework/OutputFile.h>

#include "Outcome.h"

namespace pixreco::detail {

/// How every report begins, by which an earlier one is known.
constexpr const char* reportStart = "{\n  \"version\": ";

/// One line on the back end, threads, streams and batch size.
std::string describe(const Setup& setup);

/// Whether a module's figure is a count, which is shown without a decimal point.
inline bool isWhole(double value) { return value == std::floor(value) && std::abs(value) < 1e15; }

std::string summaryText(const Outcome& outcome);
std::string reportJson(const Outcome& outcome);
std::string traceJson(const Outcome& outcome);

/// The files of --report and --trace. They are opened at the start, so that a wrong path does not show only after
/// hours.
class ReportFiles {
 public:
  ReportFiles(const Options& options, const JobInfo& job);
  void write(const Outcome& outcome);

 private:
  std::optional<OutputFile> report_, trace_;
};

}  // namespace pixreco::detail
