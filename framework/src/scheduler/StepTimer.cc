#include "StepTimer.h"

namespace pixreco::detail {
namespace {

constexpr std::uint64_t batchesPerSample = 32;
constexpr std::size_t maxSpans = 50'000;  // a stream; what a trace viewer still opens with ease

}  // namespace

StepTimer::StepTimer(const std::vector<Step>& steps, cudaStream_t stream, bool tracing)
    : steps_(steps), stream_(stream), tracing_(tracing) {}

void StepTimer::restart(Clock::time_point start) {
  statistics = {};
  statistics.steps.resize(steps_.size());
  start_ = start;
  batches_ = 0;
  if (stream_ == nullptr || !tracing_) return;
  origin_.emplace(gpu::CudaEvent::Purpose::Timing).record(stream_);
  originSeconds_ = secondsSince(start_);
}

void StepTimer::beginBatch(std::uint64_t firstEvent, std::uint32_t events) {
  firstEvent_ = firstEvent;
  events_ = events;
  sampling_ =
      stream_ != nullptr && (batches_++ % batchesPerSample == 0 || (tracing_ && statistics.spans.size() < maxSpans));
  stretchesUsed_ = 0;
}

Clock::time_point StepTimer::begin(std::uint32_t step) {
  if (sampling_ && steps_[step].enqueues()) {
    if (stretchesUsed_ == stretches_.size()) stretches_.emplace_back();
    stretches_[stretchesUsed_].step = step;
    stretches_[stretchesUsed_].begin.record(stream_);
  }
  return Clock::now();
}

void StepTimer::end(std::uint32_t step, Clock::time_point start) {
  const double seconds = secondsSince(start);
  statistics.steps[step].host += seconds;
  addSpan(step, false, std::chrono::duration<double>(start - start_).count(), seconds);
  if (sampling_ && steps_[step].enqueues()) stretches_[stretchesUsed_++].end.record(stream_);
}

void StepTimer::collectGpuTimes() {
  if (!sampling_) return;
  statistics.gpuTimedEvents += events_;
  for (const Stretch& stretch : std::span(stretches_).first(stretchesUsed_)) {
    const double seconds = stretch.end.secondsSince(stretch.begin);
    statistics.steps[stretch.step].gpu += seconds;
    if (origin_) addSpan(stretch.step, true, originSeconds_ + stretch.begin.secondsSince(*origin_), seconds);
  }
}

void StepTimer::addSpan(std::uint32_t step, bool onGpu, double begin, double seconds) {
  if (!tracing_ || statistics.spans.size() >= maxSpans) return;
  statistics.spans.push_back({step, onGpu, begin, begin + seconds, firstEvent_, events_});
}

}  // namespace pixreco::detail
