#pragma once

#include <pixreco/CUDAUtilities/Stream.h>

#include "EventDispatcher.h"
#include "Statistics.h"
#include "graph/Plan.h"

namespace pixreco::detail {

/// Times a stream's steps: always on the host, and on the GPU for a sample of the batches, since CUDA events delay the
/// work between them. When tracing, it times every batch and keeps the spans.
class StepTimer {
 public:
  /// `stream` is null without a GPU.
  StepTimer(const std::vector<Step>& steps, cudaStream_t stream, bool tracing);

  /// Forgets all so far. The GPU must be idle.
  void restart(Clock::time_point start);
  void beginBatch(std::uint64_t firstEvent, std::uint32_t events);
  /// Adds the GPU's times of the steps since the last call. Their work must have ended.
  void collectGpuTimes();

  template <class Work>
  void time(std::uint32_t step, Work work) {
    const gpu::ProfilerRange range(steps_[step].name.c_str());
    const Clock::time_point start = begin(step);
    work();
    end(step, start);
  }

  Statistics statistics;

 private:
  struct TimedInterval {
    std::uint32_t step = 0;
    gpu::CudaEvent begin{gpu::CudaEvent::Purpose::Timing};
    gpu::CudaEvent end{gpu::CudaEvent::Purpose::Timing};
  };

  Clock::time_point begin(std::uint32_t step);
  void end(std::uint32_t step, Clock::time_point start);
  void addSpan(std::uint32_t step, bool onGpu, double begin, double seconds);

  const std::vector<Step>& steps_;
  cudaStream_t stream_;
  bool tracing_;
  bool sampling_ = false;  // This batch is timed on the GPU.
  bool counted_ = false;   // Its events are in gpuTimedEvents.
  std::uint64_t batches_ = 0;
  std::uint64_t firstEvent_ = 0;
  std::uint32_t events_ = 0;
  Clock::time_point start_;
  std::optional<gpu::CudaEvent> origin_;  // It ties the GPU's clock to the host's, for the trace.
  double originSeconds_ = 0;
  std::vector<TimedInterval> intervals_;
  std::size_t intervalsUsed_ = 0;
};

}  // namespace pixreco::detail
