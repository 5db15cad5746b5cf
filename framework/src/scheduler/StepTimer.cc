#include "StepTimer.h"

#include <algorithm>

namespace pixreco::detail {
namespace {

constexpr std::uint64_t batchesPerSample = 32;
/// The first batch waits for its memory, so a short job needs more samples than that one.
constexpr std::uint64_t firstSampledBatches = 4;
/// The limit for each stream, which keeps the trace small enough for a viewer to open with ease.
constexpr std::size_t maxSpans = 50'000;

}  // namespace

StepTimer::StepTimer(const std::vector<Step>& steps, cudaStream_t stream, bool tracing)
    : steps_(steps), stream_(stream), tracing_(tracing) {}

void StepTimer::restart(Clock::time_point start) {
  statistics = {};
  statistics.steps.resize(steps_.size());
  // With all the room taken now, timing a step cannot fail for want of memory.
  if (tracing_) statistics.spans.reserve(maxSpans);
  start_ = start;
  batches_ = 0;
  if (stream_ == nullptr || !tracing_) return;
  origin_.emplace(gpu::CudaEvent::Purpose::Timing);
  origin_->record(stream_);
  originSeconds_ = secondsSince(start_);
}

void StepTimer::beginBatch(std::uint64_t firstEvent, std::uint32_t events) {
  firstEvent_ = firstEvent;
  events_ = events;
  const bool isTraced = tracing_ && statistics.spans.size() < maxSpans;
  const bool isSample = batches_ < firstSampledBatches || batches_ % batchesPerSample == 0;
  sampling_ = stream_ != nullptr && (isTraced || isSample);
  ++batches_;
  counted_ = false;
  intervalsUsed_ = 0;
}

Clock::time_point StepTimer::begin(std::uint32_t step) {
  if (sampling_ && steps_[step].enqueues()) {
    if (intervalsUsed_ == intervals_.size()) intervals_.emplace_back();
    intervals_[intervalsUsed_].step = step;
    intervals_[intervalsUsed_].begin.record(stream_);
  }
  return Clock::now();
}

void StepTimer::end(std::uint32_t step, Clock::time_point start) {
  const double seconds = secondsSince(start);
  statistics.steps[step].host += seconds;
  addSpan(step, false, std::chrono::duration<double>(start - start_).count(), seconds);
  if (sampling_ && steps_[step].enqueues()) {
    intervals_[intervalsUsed_].end.record(stream_);
    ++intervalsUsed_;
  }
}

void StepTimer::collectGpuTimes() {
  if (!sampling_) return;
  if (!counted_) statistics.gpuTimedEvents += events_;
  counted_ = true;
  for (const TimedInterval& interval : std::span(intervals_).first(intervalsUsed_)) {
    const double seconds = interval.end.secondsSince(interval.begin);
    Statistics::StepTime& times = statistics.steps[interval.step];
    times.gpu += seconds;
    times.leastGpu = std::min(times.leastGpu, seconds / events_);
    if (origin_) addSpan(interval.step, true, originSeconds_ + interval.begin.secondsSince(*origin_), seconds);
  }
  intervalsUsed_ = 0;
}

void StepTimer::addSpan(std::uint32_t step, bool onGpu, double begin, double seconds) {
  if (!tracing_ || statistics.spans.size() >= maxSpans) return;
  statistics.spans.push_back({step, onGpu, begin, begin + seconds, firstEvent_, events_});
}

}  // namespace pixreco::detail
