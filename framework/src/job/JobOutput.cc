#include "JobOutput.h"

namespace pixreco::detail {

void JobOutput::open(const Graph& graph, Provenance provenance, const Options& options, const JobInfo& job) {
  graph_ = &graph;
  const auto& format = static_cast<const OutputFormat&>(*graph.format()->module);
  series_.emplace(format, graph.outputPath(), graph.outputs()->tables(), std::move(provenance), options, job);
}

void JobOutput::store(const StoredEvent& event, std::span<const AnyTable> tables) {
  if (!series_) return;
  try {
    series_->write(event, tables);
  } catch (...) {
    discard();  // The file may end in the middle of an event.
    throw;
  }
}

void JobOutput::rollOver(std::uint64_t position, const Totals& totals) {
  try {
    close({.position = position, .finished = false, .resumable = true}, true, totals);
    series_->openNext();
  } catch (...) {
    discard();
    throw;
  }
}

void JobOutput::close(Ending ending, bool jobComplete, const Totals& totals) {
  if (findUnsavable(*graph_) != nullptr) ending.resumable = false;
  series_->close(ending, jobComplete, totals, ending.resumable ? saveState(*graph_, totals) : "");
}

}  // namespace pixreco::detail
