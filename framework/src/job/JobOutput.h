#pragma once

#include "storage/OutputSeries.h"

namespace pixreco::detail {

/// Opens, fills and closes the files that hold a job's tables. Until it is opened it stores nothing.
class JobOutput {
 public:
  void open(const Graph& graph, Provenance provenance, const Options& options, const JobInfo& job);
  bool isOpen() const { return series_.has_value(); }

  /// The position at which a resumed job goes on.
  std::uint64_t start() const { return series_ ? series_->start() : 0; }
  /// What the analysers had added up by then.
  std::string startState() const { return series_ ? series_->startState() : ""; }

  /// The position at which the open part is full.
  std::uint64_t partEnd() const { return series_ ? series_->partEnd() : UINT64_MAX; }

  void store(const StoredEvent& event, std::span<const AnyTable> tables);

  /// Closes the part that is full, and opens the next.
  void rollOver(std::uint64_t position, const Totals& totals);
  /// Closes the last part.
  void close(Ending ending, bool jobComplete, const Totals& totals);
  /// Drops what has not been closed.
  void discard() { series_.reset(); }

 private:
  const Graph* graph_ = nullptr;
  std::optional<OutputSeries> series_;
};

}  // namespace pixreco::detail
