#include "Scan.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <pixreco/framework/OutputFile.h>

#include "CommandLine.h"
#include "base/Installation.h"
#include "job/Report.h"

namespace pixreco::command {
namespace {

using detail::Configuration;

/// Each configuration once for every value in a list such as "1,2,4".
std::vector<Configuration> vary(std::vector<Configuration> configurations, const std::string& key,
                                const std::optional<std::string>& list) {
  if (!list) return configurations;
  std::vector<Configuration> varied;
  for (const Configuration& configuration : configurations) {
    for (const std::string& value : splitAtCommas(*list))
      varied.emplace_back(configuration).setOption(key, value, "--" + key);
  }
  return varied;
}

/// Without any list: powers of two of what matters most on this back end.
std::vector<Configuration> varyByDefault(const Configuration& base, const detail::Setup& setup) {
  if (setup.backend == "cuda") return vary(vary({base}, "streams", "1,2,4,8"), "batch", "1,4,16,32,64");
  std::string threads;
  for (std::uint32_t count = 1; count < setup.threads; count *= 2) threads += fmt::format("{},", count);
  return vary({base}, "threads", threads + std::to_string(setup.threads));
}

std::string scanJson(const std::vector<ScanPoint>& points) {
  auto list = nlohmann::ordered_json::array();
  for (const ScanPoint& point : points) {
    list.push_back({{"threads", point.setup.threads},
                    {"streams", point.setup.streams},
                    {"batch", point.setup.batch},
                    {"median", point.median()},
                    {"min", point.rates.front()},
                    {"max", point.rates.back()},
                    {"eventsPerSecond", point.rates}});
  }
  const nlohmann::ordered_json scan = {
      {"version", detail::version()}, {"backend", points.front().setup.backend}, {"points", list}};
  return scan.dump(2) + '\n';
}

void printTable(const std::vector<ScanPoint>& points) {
  constexpr const char* columns = "{:>7} {:>7} {:>5} {:>15} {:>10} {:>10} {:>7}\n";
  fmt::print(columns, "threads", "streams", "batch", "median events/s", "min", "max", "spread");
  const auto number = [](double rate) { return fmt::format("{:.1f}", rate); };
  for (const ScanPoint& point : points) {
    fmt::print(columns, point.setup.threads, point.setup.streams, point.setup.batch, number(point.median()),
               number(point.rates.front()), number(point.rates.back()),
               number(100 * (point.rates.back() - point.rates.front()) / point.median()) + " %");
  }
}

}  // namespace

int scan(const Arguments& arguments) {
  CommandLine line(
      "scan CONFIG [flags]\n\nMeasures throughput for every combination of the values listed, such as --batch 1,8,32.\n"
      "Without a list it tries threads on the CPU, and streams and batch sizes on the GPU. No table is stored.");
  line.addValue("threads", "N,...", "Numbers of worker threads");
  line.addValue("streams", "N,...", "Numbers of streams");
  line.addValue("batch", "N,...", "Batch sizes");
  line.addValue("repeat", "N", "Runs for each point (default: 3)");
  line.addValue("report", "PATH", "JSON file for the results");
  line.addValue("plot", "PATH", "SVG file for a plot of them");
  line.addJobFlags({"data", "force", "backend", "devices", "maxEvents", "duration", "warmup"});
  if (!line.parse(arguments)) return 0;

  if (!line.value("plot").value_or(".svg").ends_with(".svg"))
    throw ConfigurationError("--plot: the name must end in .svg");
  Configuration base = line.configuration();
  base.setOption("repeat", line.value("repeat").value_or("3"), "--repeat");
  const Setting& repeatSetting = base.section("options").at("repeat");
  const auto repeats = repeatSetting.as<std::uint16_t>();
  if (repeats == 0) repeatSetting.fail("there must be at least one run");
  for (const char* key : {"repeat", "output", "trace", "rollover", "resume"}) base.removeOption(key);
  if (base.section("outputs").find("path") != nullptr) base.set("outputs.path=");

  std::vector<Configuration> configurations = {base};
  std::optional<OutputFile> report, plot;
  {
    const detail::Job trial(base);
    if (const auto path = line.value("report")) report.emplace(*path, trial.info(), detail::reportStart);
    if (const auto path = line.value("plot")) plot.emplace(*path, trial.info(), "<svg");
    for (const char* key : {"threads", "streams", "batch"})
      configurations = vary(std::move(configurations), key, line.value(key));
    if (!line.value("threads") && !line.value("streams") && !line.value("batch"))
      configurations = varyByDefault(base, trial.setup());
  }
  for (const Configuration& configuration : configurations) {  // a wrong value shows before anything has run
    detail::Options options;
    configureAll(options, configuration.section("options"));
  }

  // Round by round, so that a drift in the machine's speed widens the spread instead of faking a trend.
  std::vector<ScanPoint> points(configurations.size());
  for (int round = 1; round <= repeats; ++round) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      const detail::Outcome outcome = detail::Job(configurations[i]).run();
      if (outcome.error) throw std::runtime_error(*outcome.error);
      if (outcome.events == 0) throw std::runtime_error("no event is left to time after the warm-up");
      points[i].setup = outcome.setup;
      points[i].rates.insert(std::ranges::upper_bound(points[i].rates, outcome.eventsPerSecond()),
                             outcome.eventsPerSecond());
      fmt::print(stderr, "Round {} of {}, point {} of {}: {:.1f} events/s\n", round, repeats, i + 1, points.size(),
                 outcome.eventsPerSecond());
    }
  }

  printTable(points);
  if (report) {
    report->write(scanJson(points));
    report->commit();
  }
  if (plot) {
    plot->write(plotScan(points));
    plot->commit();
  }
  return 0;
}

}  // namespace pixreco::command
