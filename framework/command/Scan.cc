#include "Scan.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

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
    for (const std::string& value : splitAtCommas(*list)) {
      varied.push_back(configuration);
      varied.back().setOption(key, value, "--" + key);
    }
  }
  return varied;
}

/// If the user gives no list, the scan tries powers of two of what matters most on this back end.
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

void printTable(std::FILE* stream, const std::vector<ScanPoint>& points) {
  constexpr const char* columns = "{:>7} {:>7} {:>5} {:>15} {:>10} {:>10} {:>7}\n";
  fmt::print(stream, columns, "threads", "streams", "batch", "median events/s", "min", "max", "spread");
  const auto number = [](double rate) { return fmt::format("{:.1f}", rate); };
  for (const ScanPoint& point : points) {
    fmt::print(stream, columns, point.setup.threads, point.setup.streams, point.setup.batch, number(point.median()),
               number(point.rates.front()), number(point.rates.back()),
               number(100 * (point.rates.back() - point.rates.front()) / point.median()) + " %");
  }
}

/// Reads --repeat as if it were an option, so that it gets the same checks and messages.
int readRepeats(const CommandLine& line) {
  Configuration reader("options: {}", "scan");
  reader.setOption("repeat", line.value("repeat").value_or("3"), "--repeat");
  const Setting& setting = reader.section("options").at("repeat");
  const auto repeats = setting.as<std::uint16_t>();
  if (repeats == 0) setting.fail("there must be at least one run");
  return repeats;
}

Configuration withoutOutputs(Configuration configuration) {
  for (const char* key : {"output", "trace", "rollover", "resume", "outputPerRank"}) configuration.removeOption(key);
  for (const std::string key : {"path", "extra"}) {
    if (configuration.section("outputs").find(key) != nullptr) configuration.set("outputs." + key + "=");
  }
  return configuration;
}

/// A configuration for each point of the scan. A wrong value shows here, before anything has run.
std::vector<Configuration> pointsToScan(const CommandLine& line, const Configuration& base,
                                        const detail::Setup& setup) {
  if (!line.value("threads") && !line.value("streams") && !line.value("batch")) return varyByDefault(base, setup);
  std::vector<Configuration> configurations = {base};
  for (const char* key : {"threads", "streams", "batch"})
    configurations = vary(std::move(configurations), key, line.value(key));
  for (const Configuration& configuration : configurations) {
    detail::Options options;
    configureAll(options, configuration.section("options"));
  }
  return configurations;
}

/// It goes round by round, so that a drift in the machine's speed widens the spread instead of faking a trend.
std::vector<ScanPoint> measure(const std::vector<Configuration>& configurations, int repeats) {
  std::vector<ScanPoint> points(configurations.size());
  for (int round = 1; round <= repeats; ++round) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      const detail::Outcome outcome = detail::Job(configurations[i]).run();
      if (outcome.error) throw std::runtime_error(*outcome.error);
      if (outcome.events == 0) throw std::runtime_error("no event is left to time after the warm-up");
      points[i].setup = outcome.setup;
      points[i].rates.push_back(outcome.eventsPerSecond());
      fmt::print(stderr, "Round {} of {}, point {} of {}: {:.1f} events/s\n", round, repeats, i + 1, points.size(),
                 outcome.eventsPerSecond());
    }
  }
  for (ScanPoint& point : points) std::ranges::sort(point.rates);
  return points;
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
  const Configuration base = withoutOutputs(line.configuration());
  const int repeats = readRepeats(line);

  using detail::ReportFile;
  std::optional<ReportFile> report;
  std::optional<ReportFile> plot;
  std::vector<Configuration> configurations;
  {
    // A job that is never run checks the configuration, and tells the back end and the inputs.
    const detail::Job trial(base);
    if (const auto path = line.value("report")) report.emplace(*path, ReportFile::Kind::Report, trial.info());
    if (const auto path = line.value("plot")) plot.emplace(*path, ReportFile::Kind::Plot, trial.info());
    configurations = pointsToScan(line, base, trial.setup());
  }

  const std::vector<ScanPoint> points = measure(configurations, repeats);
  if (report) report->write(scanJson(points));
  if (plot) plot->write(plotScan(points));
  printTable(report && report->isStandardOutput() ? stderr : stdout, points);
  return 0;
}

}  // namespace pixreco::command
