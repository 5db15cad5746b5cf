#include "Report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "base/Installation.h"

namespace pixreco::detail {
namespace {

using Json = nlohmann::ordered_json;

constexpr double micro = 1e6, mega = 1e6;

bool isWhole(double value) { return value == std::floor(value) && std::abs(value) < 1e15; }

Json jsonOf(const std::variant<double, std::string>& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  return isWhole(*number) ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
}

std::string textOf(const std::variant<double, std::string>& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  return isWhole(*number) ? fmt::format("{:.0f}", *number) : fmt::format("{:.6g}", *number);
}

std::string counted(std::uint64_t count, const char* thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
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

/// In the Trace Event Format, which Perfetto reads.
std::string traceJson(const Outcome& outcome) {
  Json events = Json::array();
  const auto name = [&](const char* what, int side, std::size_t stream, const std::string& title) {
    events.push_back({{"ph", "M"}, {"name", what}, {"pid", side}, {"tid", stream + 1}, {"args", {{"name", title}}}});
  };
  constexpr int host = 1, gpu = 2;
  for (const int side : {host, gpu}) {
    if (side == gpu && outcome.setup.backend != "cuda") continue;
    name("process_name", side, 0, side == gpu ? "GPU" : "host");
    for (std::size_t i = 0; i < outcome.spans.size(); ++i) name("thread_name", side, i, fmt::format("stream {}", i));
  }
  for (std::size_t stream = 0; stream < outcome.spans.size(); ++stream) {
    for (const Span& span : outcome.spans[stream]) {
      events.push_back({{"ph", "X"},
                        {"name", outcome.steps[span.step].name},
                        {"pid", span.onGpu ? gpu : host},
                        {"tid", stream + 1},
                        {"ts", span.begin * micro},
                        {"dur", (span.end - span.begin) * micro},
                        {"args", {{"firstEvent", span.firstEvent}, {"events", span.events}}}});
    }
  }
  return text({{"traceEvents", std::move(events)}}, -1);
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

std::string reportJson(const Outcome& outcome) {
  Json steps = Json::array(), results = Json::object();
  for (const auto& step : outcome.steps) {
    steps.push_back({{"name", step.name},
                     {"type", step.type},
                     {"backend", step.onGpu ? "cuda" : "cpu"},
                     {"hostSecondsPerEvent", step.hostSeconds},
                     {"gpuSecondsPerEvent", step.gpuSeconds}});
  }
  for (const auto& [label, title, values] : outcome.results) {
    Json& entry = results[label] = Json::object();
    for (const auto& [name, value] : values) entry[name] = jsonOf(value);
  }
  Json skipped = Json::array();
  for (const auto& [id, position, error] : outcome.skipped)
    skipped.push_back(
        {{"run", id.run}, {"luminosityBlock", id.luminosityBlock}, {"event", id.event}, {"error", error}});
  const Setup& setup = outcome.setup;
  return text({{"version", version()},
               {"error", outcome.error ? Json(*outcome.error) : Json()},
               {"events", outcome.events},
               {"seconds", outcome.seconds},
               {"eventsPerSecond", outcome.eventsPerSecond()},
               {"backend", setup.backend},
               {"device", setup.backend == "cuda" ? Json(setup.detail) : Json()},
               {"devices", setup.devices},
               {"ranks", setup.ranks},
               {"threads", setup.threads},
               {"streams", setup.streams},
               {"batch", setup.batch},
               {"warmupEvents", outcome.warmupEvents},
               {"reruns", outcome.reruns},
               {"startupSeconds", outcome.startupSeconds},
               {"busyCores", outcome.cpuSeconds / outcome.seconds},
               {"peakHostBytes", outcome.peakHostBytes},
               {"peakDeviceBytes", outcome.peakDeviceBytes},
               {"batchLatencySeconds",
                {{"p50", outcome.latencies.quantile(0.5)},
                 {"p90", outcome.latencies.quantile(0.9)},
                 {"p99", outcome.latencies.quantile(0.99)},
                 {"max", outcome.latencies.quantile(1)}}},
               {"steps", steps},
               {"results", results},
               {"skipped", skipped}},
              2);
}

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
