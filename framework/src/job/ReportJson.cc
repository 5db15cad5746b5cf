#include "Report.h"
#include "base/Installation.h"
#include "storage/Json.h"

namespace pixreco::detail {
namespace {

Json figureJson(const std::variant<double, std::string>& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  return isWhole(*number) ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
}

Json stepsJson(const Outcome& outcome) {
  Json steps = Json::array();
  for (const Outcome::StepTime& step : outcome.steps) {
    steps.push_back({{"name", step.name},
                     {"type", step.type},
                     {"backend", step.onGpu ? "cuda" : "cpu"},
                     {"hostSecondsPerEvent", step.hostSeconds},
                     {"gpuSecondsPerEvent", step.gpuSeconds}});
  }
  return steps;
}

Json resultsJson(const Outcome& outcome) {
  Json results = Json::object();
  for (const auto& [label, title, values] : outcome.results) {
    results[label] = Json::object();
    for (const auto& [name, value] : values) results[label][name] = figureJson(value);
  }
  return results;
}

Json countsJson(const Outcome& outcome) {
  Json counts = {{"events", outcome.allEvents}};
  for (const Outcome::Count& count : outcome.counts) counts[count.title] = count.rows;
  return counts;
}

Json passCountsJson(const Outcome& outcome) {
  Json counts = Json::object();
  for (const PassCount& count : outcome.passCounts)
    counts[count.name] = {{"seen", count.seen}, {"passed", count.passed}};
  return counts;
}

Json outputsJson(const Outcome& outcome) {
  Json outputs = Json::array();
  for (const StoredAt& output : outcome.outputs)
    outputs.push_back({{"path", output.path}, {"parts", output.parts}, {"complete", output.complete}});
  return outputs;
}

Json skippedJson(const Outcome& outcome) {
  Json skipped = Json::array();
  for (const auto& [id, position, error] : outcome.skipped) {
    skipped.push_back(
        {{"run", id.run}, {"luminosityBlock", id.luminosityBlock}, {"event", id.event}, {"error", error}});
  }
  return skipped;
}

Json rateJson(const std::optional<PartRate>& part) { return part ? Json(part->eventsPerSecond) : Json(); }

Json latenciesJson(const Latencies& latencies) {
  return {{"p50", latencies.quantile(0.5)},
          {"p90", latencies.quantile(0.9)},
          {"p99", latencies.quantile(0.99)},
          {"max", latencies.quantile(1)}};
}

}  // namespace

std::string reportJson(const Outcome& outcome) {
  const Setup& setup = outcome.setup;
  const std::optional<Bottleneck> bottleneck = findBottleneck(outcome);
  const Json report = {{"version", version()},
                       {"error", outcome.error ? Json(*outcome.error) : Json()},
                       {"events", outcome.events},
                       {"seconds", outcome.seconds},
                       {"eventsPerSecond", outcome.eventsPerSecond()},
                       {"reconstructionEventsPerSecond", rateJson(rateOfPart(outcome, outcome.reconstruction))},
                       {"sourceEventsPerSecond", rateJson(rateOfPart(outcome, {"source"}))},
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
                       {"batchLatencySeconds", latenciesJson(outcome.latencies)},
                       {"steps", stepsJson(outcome)},
                       {"sourceSecondsPerEvent", outcome.sourceSeconds},
                       {"writerWaitSecondsPerEvent", outcome.writerWaitSeconds},
                       {"limitedBy", bottleneck ? Json(bottleneck->step) : Json()},
                       {"counts", countsJson(outcome)},
                       {"filters", passCountsJson(outcome)},
                       {"outputs", outputsJson(outcome)},
                       {"warnings", outcome.warnings},
                       {"results", resultsJson(outcome)},
                       {"skipped", skippedJson(outcome)}};
  return jsonText(report, 2);
}

}  // namespace pixreco::detail
