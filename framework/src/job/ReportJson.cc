#include <nlohmann/json.hpp>

#include "Report.h"
#include "base/Installation.h"

namespace pixreco::detail {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const std::variant<double, std::string>& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  return isWhole(*number) ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
}

std::string text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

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

}  // namespace pixreco::detail
