// The timeline of the streams, in the Trace Event Format that Perfetto reads.
#include <fmt/format.h>

#include "Report.h"
#include "storage/Json.h"

namespace pixreco::detail {
namespace {

// The host and the GPU are shown as two processes, and each stream as a thread of both.
constexpr int hostProcess = 1;
constexpr int gpuProcess = 2;

Json nameEntry(const char* what, int process, std::size_t stream, const std::string& name) {
  return {{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", stream + 1}, {"args", {{"name", name}}}};
}

void addNames(Json& entries, int process, const char* processName, std::size_t streams) {
  entries.push_back(nameEntry("process_name", process, 0, processName));
  for (std::size_t stream = 0; stream < streams; ++stream)
    entries.push_back(nameEntry("thread_name", process, stream, fmt::format("stream {}", stream)));
}

Json spanEntry(const Span& span, std::size_t stream, const std::string& stepName) {
  return {{"ph", "X"},
          {"name", stepName},
          {"pid", span.onGpu ? gpuProcess : hostProcess},
          {"tid", stream + 1},
          {"ts", span.begin * microsecondsPerSecond},
          {"dur", (span.end - span.begin) * microsecondsPerSecond},
          {"args", {{"firstEvent", span.firstEvent}, {"events", span.events}}}};
}

}  // namespace

std::string traceJson(const Outcome& outcome) {
  const std::size_t streams = outcome.spans.size();
  Json entries = Json::array();
  addNames(entries, hostProcess, "host", streams);
  if (outcome.setup.backend == "cuda") addNames(entries, gpuProcess, "GPU", streams);
  for (std::size_t stream = 0; stream < streams; ++stream) {
    for (const Span& span : outcome.spans[stream])
      entries.push_back(spanEntry(span, stream, outcome.steps[span.step].name));
  }
  const Json trace = {{"traceEvents", std::move(entries)}};
  return jsonText(trace, -1);
}

}  // namespace pixreco::detail
