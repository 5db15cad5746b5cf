// The closing summary. It says first what was found and where it went, and then how fast that was.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "Report.h"

namespace pixreco::detail {
namespace {

constexpr double bytesPerMegabyte = 1e6;
/// Of a list that may be long, the summary shows this many items.
constexpr std::size_t mostShown = 10;

std::string counted(std::uint64_t count, const char* thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string countsLine(const Outcome& outcome) {
  std::string line = counted(outcome.allEvents, "event");
  for (const Outcome::Count& count : outcome.counts) line += fmt::format(", {} {}", count.rows, count.title);
  return line + '\n';
}

std::string outputLine(const StoredAt& output) {
  std::string line = "Output: " + output.path;
  if (output.parts > 1) line += fmt::format(" and {}", counted(output.parts - 1, "more part"));
  if (!output.complete) line += ", marked as incomplete";
  if (!output.oldOutput.empty()) line += fmt::format("; the old {} is unchanged", output.oldOutput);
  return line + '\n';
}

std::string storageLines(const Outcome& outcome) {
  std::string lines;
  for (const StoredAt& output : outcome.outputs) lines += outputLine(output);
  const std::vector<JobFiles::Written>& files = outcome.moduleFiles;
  for (const JobFiles::Written& file : std::span(files).first(std::min(files.size(), mostShown))) {
    lines += "Wrote " + file.path.string();
    if (!file.oldFile.empty()) lines += fmt::format("; the old {} is unchanged", file.oldFile.string());
    lines += '\n';
  }
  if (files.size() > mostShown) lines += fmt::format("Wrote {}\n", counted(files.size() - mostShown, "more file"));
  if (!outcome.outputs.empty()) return lines;

  const char* what = outcome.hasHistograms ? "tables and histograms" : "tables";
  lines += files.empty() ? "Nothing was stored" : "Nothing else was stored";
  if (!outcome.error) lines += fmt::format(": --output NAME.h5 keeps the {}", what);
  return lines + '\n';
}

std::string skippedLines(const std::vector<SkippedEvent>& skipped) {
  if (skipped.empty()) return "";
  std::string lines = fmt::format("Skipped after an error: {}\n", counted(skipped.size(), "event"));
  for (const SkippedEvent& event : std::span(skipped).first(std::min(skipped.size(), mostShown)))
    lines += fmt::format("  {}\n", event.error);
  return lines;
}

std::string rateLine(const Outcome& outcome) {
  std::string line = fmt::format("{} in {:.3f} s: {:.1f} events/s on {}, {:.1f} host cores busy",
                                 counted(outcome.events, "event"), outcome.seconds, outcome.eventsPerSecond(),
                                 outcome.setup.backend, outcome.cpuSeconds / outcome.seconds);
  if (outcome.warmupEvents > 0) line += fmt::format(", after {} of warm-up", counted(outcome.warmupEvents, "event"));
  return line + '\n';
}

std::string partRateLines(const Outcome& outcome) {
  const std::optional<PartRate> reconstruction = rateOfPart(outcome, outcome.reconstruction);
  const std::optional<PartRate> source = rateOfPart(outcome, {"source"});
  if (!reconstruction || !source) return "";
  return fmt::format("The reconstruction alone: {:.1f} events/s ({})\nThe source alone: {:.1f} events/s ({})\n",
                     reconstruction->eventsPerSecond, fmt::join(reconstruction->steps, ", "), source->eventsPerSecond,
                     std::ranges::find(outcome.steps, "source", &Outcome::StepTime::name)->type);
}

std::string inMicroseconds(double seconds) { return fmt::format("{:.2f}", seconds * microsecondsPerSecond); }

std::string timeTable(const Outcome& outcome) {
  struct Row {
    std::string name, type, host, gpu;
  };
  std::vector<Row> rows = {{"step", "type", "host us/event", outcome.setup.backend == "cuda" ? "GPU us/event" : ""},
                           {"reading the input", "", inMicroseconds(outcome.sourceSeconds), ""}};
  for (const Outcome::StepTime& step : outcome.steps)
    rows.push_back(
        {step.name, step.type, inMicroseconds(step.hostSeconds), step.onGpu ? inMicroseconds(step.gpuSeconds) : ""});
  if (outcome.writerWaitSeconds > 0)
    rows.push_back({"waiting to write", "", inMicroseconds(outcome.writerWaitSeconds), ""});

  std::size_t nameWidth = 0;
  std::size_t typeWidth = 0;
  for (const Row& row : rows) {
    nameWidth = std::max(nameWidth, row.name.size());
    typeWidth = std::max(typeWidth, row.type.size());
  }
  std::string table;
  for (const Row& row : rows) {
    table += fmt::format("  {:<{}}  {:<{}}  {:>13}", row.name, nameWidth, row.type, typeWidth, row.host);
    if (!row.gpu.empty()) table += fmt::format("  {:>12}", row.gpu);
    table += '\n';
  }
  return table;
}

std::string costLines(const Outcome& outcome) {
  std::string lines;
  if (const auto bottleneck = findBottleneck(outcome))
    lines += fmt::format("Limited by: {}, which {}\n", bottleneck->step, bottleneck->reason);
  const auto latency = [&](double share) { return outcome.latencies.quantile(share) * microsecondsPerSecond; };
  lines += fmt::format("Latency of a batch: median {:.0f} us, 90 % within {:.0f} us, 99 % within {:.0f} us\n",
                       latency(0.5), latency(0.9), latency(0.99));
  const auto megabytes = [](std::size_t bytes) { return static_cast<double>(bytes) / bytesPerMegabyte; };
  lines += fmt::format("Peak memory: {:.0f} MB on the host", megabytes(outcome.peakHostBytes));
  if (outcome.setup.backend == "cuda")
    lines += fmt::format(", {:.0f} MB of buffers on the GPU", megabytes(outcome.peakDeviceBytes));
  return lines + '\n';
}

std::string textOf(const std::variant<double, std::string>& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  return isWhole(*number) ? fmt::format("{:.0f}", *number) : fmt::format("{:.6g}", *number);
}

std::string resultLines(const Outcome::ModuleResults& results) {
  std::string lines = results.title.empty() ? results.label : fmt::format("{} ({})", results.title, results.label);
  lines += results.values.empty() ? ": none\n" : ":\n";
  for (const auto& [name, value] : results.values) lines += fmt::format("  {}: {}\n", name, textOf(value));
  return lines;
}

}  // namespace

std::string describe(const Setup& setup) {
  std::string line =
      fmt::format("Back end: {} ({}); {}, {}, {} a batch", setup.backend, setup.detail,
                  counted(setup.threads, "thread"), counted(setup.streams, "stream"), counted(setup.batch, "event"));
  if (setup.devices.size() > 1) line += fmt::format(", on the GPUs {}", fmt::join(setup.devices, ", "));
  if (setup.ranks > 1) line += fmt::format(", in each of {} ranks", setup.ranks);
  return line;
}

std::string summaryText(const Outcome& outcome) {
  std::string summary = countsLine(outcome) + storageLines(outcome) + skippedLines(outcome.skipped);
  for (const std::string& warning : outcome.warnings) summary += fmt::format("Warning: {}\n", warning);
  summary += passCountsText(outcome.passCounts);
  summary += '\n' + rateLine(outcome) + partRateLines(outcome);
  summary += '\n' + timeTable(outcome);
  summary += '\n' + costLines(outcome);
  for (const Outcome::ModuleResults& results : outcome.results) summary += resultLines(results);
  return summary;
}

}  // namespace pixreco::detail
