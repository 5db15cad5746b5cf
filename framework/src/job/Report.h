// All the ways in which a job tells what it has done. docs/reports.md describes them.
#pragma once

#include <cmath>

#include <pixreco/framework/OutputFile.h>

#include "Outcome.h"

namespace pixreco::detail {

constexpr double microsecondsPerSecond = 1e6;

/// One line on the back end, threads, streams and batch size.
std::string describe(const Setup& setup);

std::string summaryText(const Outcome& outcome);
std::string reportJson(const Outcome& outcome);
std::string traceJson(const Outcome& outcome);

/// Whether a module's figure is a count, which is shown without a decimal point.
inline bool isWhole(double value) { return value == std::floor(value) && std::abs(value) < 1e15; }

/// The step that holds the job back most.
struct Bottleneck {
  std::string step;
  std::string reason;
};
/// Gives nothing if no event was timed.
std::optional<Bottleneck> findBottleneck(const Outcome& outcome);

/// The rate that some of the steps would have without the others.
struct PartRate {
  std::vector<std::string> steps;
  double eventsPerSecond = 0;
};
/// Labels that the job lacks are passed over. Gives nothing if that leaves no step, or if no event was timed.
std::optional<PartRate> rateOfPart(const Outcome& outcome, const std::vector<std::string>& labels);

/// The file of a flag such as --report, or standard output if its path is "-". It is opened at the start of a job, so
/// that a wrong path does not show only after hours. Without --force it replaces only an earlier file of its kind.
class ReportFile {
 public:
  enum class Kind { Report, Trace, Plot };

  ReportFile(const std::string& path, Kind kind, const JobInfo& job);

  bool isStandardOutput() const { return !file_; }
  void write(std::string_view text);

 private:
  std::optional<OutputFile> file_;
};

/// The files of --report and --trace.
class ReportFiles {
 public:
  ReportFiles(const Options& options, const JobInfo& job);

  bool useStandardOutput() const;
  void write(const Outcome& outcome);

 private:
  std::optional<ReportFile> report_;
  std::optional<ReportFile> trace_;
};

}  // namespace pixreco::detail
