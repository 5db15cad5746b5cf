#include <fmt/format.h>
#include <fmt/ranges.h>

#include "Report.h"

namespace pixreco::detail {
namespace {

constexpr double micro = 1e6, mega = 1e6;

std::string textOf(const std::variant<double, std::string>& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  return isWhole(*number) ? fmt::format("{:.0f}", *number) : fmt::format("{:.6g}", *number);
}

std::string counted(std::uint64_t count, const char* thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string timeTable(const Outcome& outcome) {
  std::size_t nameWidth = 4, typeWidth = 4;
  for (const auto& step : outcome.steps) {
    nameWidth = std::max(nameWidth, step.name.size());
    typeWidth = std::max(typeWidth, step.type.size());
  }
  const auto line = [&](std::string_view name, std::string_view type, std::string_view host, std::string_view gpu) {
    const std::string start = fmt::format("  {:<{}}  {:<{}}  {:>13}", name, nameWidth, type, typeWidth, host);
    return gpu.empty() ? start + '\n' : fmt::format("{}  {:>12}\n", start, gpu);
  };
  std::string table = line("step", "type", "host us/event", outcome.setup.backend == "cuda" ? "GPU us/event" : "");
  for (const auto& step : outcome.steps) {
    table += line(step.name, step.type, fmt::format("{:.2f}", step.hostSeconds * micro),
                  step.onGpu ? fmt::format("{:.2f}", step.gpuSeconds * micro) : "");
  }
  return table;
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
  std::string summary = fmt::format("{} in {:.3f} s: {:.1f} events/s on {}, {:.1f} host cores busy",
                                    counted(outcome.events, "event"), outcome.seconds, outcome.eventsPerSecond(),
                                    outcome.setup.backend, outcome.cpuSeconds / outcome.seconds);
  if (outcome.warmupEvents > 0) summary += fmt::format(", after {} of warm-up", counted(outcome.warmupEvents, "event"));
  summary += "\n\n" + timeTable(outcome);
  summary += fmt::format("\nLatency of a batch: median {:.0f} us, 90 % within {:.0f} us, 99 % within {:.0f} us\n",
                         outcome.latencies.quantile(0.5) * micro, outcome.latencies.quantile(0.9) * micro,
                         outcome.latencies.quantile(0.99) * micro);
  summary += fmt::format("Peak memory: {:.0f} MB on the host", static_cast<double>(outcome.peakHostBytes) / mega);
  if (outcome.setup.backend == "cuda") {
    summary += fmt::format(", {:.0f} MB of buffers on the GPU", static_cast<double>(outcome.peakDeviceBytes) / mega);
  }
  summary += '\n';
  for (const auto& [label, title, values] : outcome.results) {
    summary += title.empty() ? label : fmt::format("{} ({})", title, label);
    summary += values.empty() ? ": none\n" : ":\n";
    for (const auto& [name, value] : values) summary += fmt::format("  {}: {}\n", name, textOf(value));
  }
  if (!outcome.output.empty()) summary += fmt::format("Output: {}\n", outcome.output);
  if (outcome.skipped.empty()) return summary;
  constexpr std::size_t mostShown = 10;
  summary += fmt::format("Skipped after an error: {}\n", counted(outcome.skipped.size(), "event"));
  for (std::size_t i = 0; i < std::min(outcome.skipped.size(), mostShown); ++i)
    summary += fmt::format("  {}\n", outcome.skipped[i].error);
  return summary;
}

}  // namespace pixreco::detail
