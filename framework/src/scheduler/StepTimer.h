#pragma once

#include <pixreco/CUDAUtilities/Stream.h>

#include "EventDispatcher.h"
#include "Statistics.h"
#include "graph/Plan.h"

namespace pixreco::detail {

/// Times a stream's steps: always on the host, and on the GPU for a sample of the batches, since markers delay the
/// work between them. When tracing, it times every batch and keeps the spans.
class StepTimer {
 public:
  /// `stream` is null without a GPU.
  StepTimer(const std::vector<Step>& steps, cudaStream_t stream, bool tracing);

  /// Forgets all so far. The GPU must be idle.
  void restart(Clock::time_point start);
  void beginBatch(std::uint64_t firstEvent, std::uint32_t events);
  /// The batch's GPU work must have ended.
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
  struct Stretch {
    std::uint32_t step = 0;
    gpu::CudaEvent begin{gpu::CudaEvent::Purpose::Timing}, end{gpu::CudaEvent::Purpose::Timing};
  };

  Clock::time_point begin(std::uint32_t step);
  void end(std::uint32_t step, Clock::time_point start);
  void addSpan(std::uint32_t step, bool onGpu, double begin, double seconds);

  const std::vector<Step>& steps_;
  cudaStream_t stream_;
  bool tracing_;
  bool sampling_ = false;
  std::uint64_t batches_ = 0, firstEvent_ = 0;
  std::uint32_t events_ = 0;
  Clock::time_point start_;
  std::optional<gpu::CudaEvent> origin_;
  double originSeconds_ = 0;
  std::vector<Stretch> stretches_;
  std::size_t stretchesUsed_ = 0;
};

}  // namespace pixreco::detail
