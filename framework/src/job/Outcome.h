#pragma once

#include "base/JobFiles.h"
#include "graph/PassCounts.h"
#include "graph/Setup.h"
#include "scheduler/Statistics.h"
#include "storage/OutputSeries.h"

namespace pixreco::detail {

/// What a job has done and measured.
struct Outcome {
  /// All times are seconds for each event.
  struct StepTime {
    void serialize(Archive& archive) { archive(name, hostSeconds, gpuSeconds, inTurnSeconds); }

    std::string name;
    std::string type;
    bool onGpu = false;
    double hostSeconds = 0;
    double gpuSeconds = 0;
    double leastGpuSeconds = 0;  ///< in the fastest batch; under MPI, of the first rank
    double inTurnSeconds = 0;    ///< the part of a writer's time that only one thread can spend at once
  };
  struct ModuleResults {
    std::string label;
    std::string title;  ///< of a Tally
    Results values;
  };
  struct Count {
    std::string title;
    std::uint64_t rows;
  };

  double eventsPerSecond() const { return seconds > 0 ? static_cast<double>(events) / seconds : 0; }

  Setup setup;
  std::optional<std::string> error;

  // These cover the timed events.
  std::uint64_t events = 0;
  std::uint64_t reruns = 0;
  double seconds = 0;
  double cpuSeconds = 0;
  std::vector<StepTime> steps;
  std::vector<std::string> reconstruction;  ///< the labels of the steps that get a rate of their own
  double sourceSeconds = 0;                 ///< for each event, in Source::next
  double writerWaitSeconds = 0;             ///< for each event, in which a stream waited for a writer
  Latencies latencies;
  std::vector<std::vector<Span>> spans;  ///< for each stream

  std::uint64_t warmupEvents = 0;
  double startupSeconds = 0;
  std::size_t peakHostBytes = 0;
  std::size_t peakDeviceBytes = 0;

  // These cover all events, with the warm-up and those before a resume.
  std::uint64_t allEvents = 0;
  std::vector<Count> counts;
  std::vector<PassCount> passCounts;
  std::vector<ModuleResults> results;
  std::vector<std::string> warnings;
  std::vector<SkippedEvent> skipped;

  std::vector<StoredAt> outputs;
  std::vector<JobFiles::Written> moduleFiles;
  bool hasHistograms = false;
};

struct Progress {
  std::uint64_t events;
  double seconds;
  std::optional<double> share;  ///< of the work that is done, if its end is known
  bool warmingUp;
};

/// Called about ten times a second. Returning false ends the job after the batches in flight.
using ProgressCallback = std::function<bool(const Progress&)>;

}  // namespace pixreco::detail
