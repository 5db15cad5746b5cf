#pragma once

#include <chrono>

#include "ConditionsStore.h"
#include "Failure.h"
#include "Plan.h"
#include "Statistics.h"

namespace pixreco::detail {

/// How a job is run, with the defaults filled in.
struct Setup {
  std::string backend;  ///< cpu or cuda
  std::string detail;   ///< the GPU's name, or why there is none
  std::uint32_t threads, streams, batch;
  std::size_t batchBytes;
};

struct Outcome {
  struct StepTime {
    std::string name, type;
    bool onGpu;
    double hostSeconds, gpuSeconds;  ///< an event
  };
  struct Results {
    std::string label, title;  ///< the title is a Tally's
    std::vector<std::pair<std::string, double>> values;
  };

  double eventsPerSecond() const { return seconds > 0 ? static_cast<double>(events) / seconds : 0; }

  Setup setup;
  std::optional<std::string> error;
  std::uint64_t events = 0, warmupEvents = 0, reruns = 0;
  double seconds = 0, cpuSeconds = 0, startupSeconds = 0;
  std::size_t peakHostBytes = 0, peakDeviceBytes = 0;
  std::vector<StepTime> steps;
  Latencies latencies;
  std::vector<Results> results;
  std::vector<std::vector<Span>> spans;  ///< for each stream
};

struct Progress {
  std::uint64_t events;
  double seconds;
  std::optional<double> share;
  bool warmingUp;
};

/// A configuration made ready to run, once.
class Job {
 public:
  /// Called about ten times a second. Returning false ends the job after the batches in flight.
  using Monitor = std::function<bool(const Progress&)>;

  /// Checks the configuration, then opens the input, loads the conditions and opens the outputs.
  explicit Job(Configuration configuration);

  const Options& options() const { return options_; }
  const Setup& setup() const { return setup_; }
  const JobInfo& info() const { return info_; }

  /// Failures from the first event on are in the outcome, since outputs and a summary exist in spite of them.
  Outcome run(const Monitor& monitor = {});

 private:
  void chooseSetup(const std::optional<std::string>& whyNoGpu);
  void begin();
  void end(Outcome& outcome, Failure& failure);

  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  Configuration configuration_;
  Options options_;
  JobInfo info_;
  Setup setup_{};
  std::unique_ptr<Graph> graph_;
  std::unique_ptr<ConditionsStore> conditions_;
  std::vector<Step> steps_;
};

}  // namespace pixreco::detail
