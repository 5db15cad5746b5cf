#include <cerrno>
#include <fstream>

#include "Report.h"

namespace pixreco::detail {
namespace {

/// How a file that pixreco wrote is told from another program's. Many files begin alike, so there are also phrases
/// that it has near its start.
struct Signature {
  const char* flag;
  std::string start;
  std::vector<std::string> phrases;
};

Signature signatureOf(ReportFile::Kind kind) {
  switch (kind) {
    case ReportFile::Kind::Report:  // The reports of both `run` and `scan` have these keys.
      return {
          "--report", "{\n  \"version\": ", {"\"eventsPerSecond\": ", "\"backend\": ", "\"streams\": ", "\"batch\": "}};
    case ReportFile::Kind::Trace:
      return {
          "--trace", R"({"traceEvents":[{"ph":"M",)", {R"("args":{"name":"host"})", R"("args":{"name":"stream 0"})"}};
    case ReportFile::Kind::Plot:
      break;
  }
  return {"--plot", "<svg", {">Events/s on ", ": median and range</text>"}};
}

bool isEmptyOrOurs(const std::string& path, const Signature& signature) {
  constexpr std::size_t searchedBytes = 64 << 10;
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return true;
  std::ifstream file(path);
  std::string text(searchedBytes, '\0');
  file.read(text.data(), std::ssize(text));
  text.resize(file.gcount());
  const auto isInText = [&](const std::string& phrase) { return text.find(phrase) != std::string::npos; };
  return text.empty() || std::ranges::all_of(signature.phrases, isInText);
}

}  // namespace

ReportFile::ReportFile(const std::string& path, Kind kind, const JobInfo& job) {
  if (path == "-") return;
  const Signature signature = signatureOf(kind);
  JobInfo info = job;
  factsOf(info).owner = signature.flag;
  factsOf(info).sparesOldFiles = false;  // The report of a failed job is whole, and is what the user looks for.
  file_.emplace(path, info, isEmptyOrOurs(path, signature) ? signature.start : "");
}

void ReportFile::write(std::string_view text) {
  if (file_) {
    file_->write(text);
    file_->commit();
    return;
  }
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size();
  if (!written || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

ReportFiles::ReportFiles(const Options& options, const JobInfo& job) {
  if (*options.report == "-" && *options.trace == "-") options.trace.fail("standard output already takes the report");
  if (*options.report) report_.emplace(**options.report, ReportFile::Kind::Report, job);
  if (*options.trace) trace_.emplace(**options.trace, ReportFile::Kind::Trace, job);
}

bool ReportFiles::useStandardOutput() const {
  return (report_ && report_->isStandardOutput()) || (trace_ && trace_->isStandardOutput());
}

void ReportFiles::write(const Outcome& outcome) {
  if (report_) report_->write(reportJson(outcome));
  if (trace_) trace_->write(traceJson(outcome));
}

}  // namespace pixreco::detail
