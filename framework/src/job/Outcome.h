#pragma once

#include "graph/Setup.h"
#include "scheduler/Statistics.h"
#include "storage/Provenance.h"

namespace pixreco::detail {

/// What a job has done and measured.
struct Outcome {
  struct StepTime {
    void serialize(Archive& archive) { archive(name, hostSeconds, gpuSeconds); }

    std::string name, type;
    bool onGpu;
    double hostSeconds, gpuSeconds;  ///< an event
  };
  struct ModuleResults {
    std::string label, title;  ///< the title is a Tally's
    Results values;
  };

  double eventsPerSecond() const { return seconds > 0 ? static_cast<double>(events) / seconds : 0; }

  Setup setup;
  std::optional<std::string> error;
  std::string output;  ///< where the tables were stored, if they were
  std::uint64_t events = 0, warmupEvents = 0, reruns = 0;
  double seconds = 0, cpuSeconds = 0, startupSeconds = 0;
  std::size_t peakHostBytes = 0, peakDeviceBytes = 0;
  std::vector<StepTime> steps;
  Latencies latencies;
  std::vector<ModuleResults> results;
  std::vector<SkippedEvent> skipped;
  std::vector<std::vector<Span>> spans;  ///< for each stream
};

struct Progress {
  std::uint64_t events;
  double seconds;
  std::optional<double> share;
  bool warmingUp;
};

/// Called about ten times a second. Returning false ends the job after the batches in flight.
using ProgressCallback = std::function<bool(const Progress&)>;

}  // namespace pixreco::detail
