#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace pixreco::detail {

/// Counts durations from 0.1 µs to hours, in bins 2 % wide.
class Latencies {
 public:
  void add(double seconds);
  void merge(const Latencies& other);
  /// The duration that this share of them does not exceed. It is 0 if there are none.
  double quantile(double share) const;

 private:
  std::array<std::uint64_t, 1280> bins_{};
};

/// A step's time on one batch, for the trace. Times are seconds from the start of the timed events.
struct Span {
  std::uint32_t step;
  bool onGpu;
  double begin;
  double end;
  std::uint64_t firstEvent;
  std::uint32_t events;
};

/// What a stream measures of the timed events.
struct Statistics {
  struct StepTime {
    double host = 0;
    double gpu = 0;  ///< of gpuTimedEvents only
    /// The time for an event in the batch where it was least, which is the one that was least held up by others.
    double leastGpu = std::numeric_limits<double>::infinity();
  };

  void merge(const Statistics& other);

  std::vector<StepTime> steps;
  std::uint64_t gpuTimedEvents = 0;
  std::uint64_t reruns = 0;
  double sourceSeconds = 0;      ///< in Source::next, where only one stream can be at a time
  double writerWaitSeconds = 0;  ///< waiting for the turn to write, or for room in an output's queue
  Latencies latencies;
  std::vector<Span> spans;
};

}  // namespace pixreco::detail
