#pragma once

#include <pixreco/framework/Module.h>

namespace pixreco {

/// An event that a source has found, but not yet turned into products.
struct SourceEvent {
  EventId id;
  std::size_t bytes = 0;                  ///< roughly its size, which bounds the batch
  std::shared_ptr<const void> data = {};  ///< whatever produce needs; Event::record() gives it back
};

/// An older name. In CMSSW a record holds conditions, so it misleads.
using Record = SourceEvent;

/// Which of a source's events a job processes: `first`, `first + step`, and so on, counted from 0.
struct NeededEvents {
  bool has(std::uint64_t index) const { return index >= first && (index - first) % step == 0; }

  std::uint64_t first = 0;
  std::uint64_t step = 1;
};

/// The start of the graph. Keep next() short, since streams take turns at it, and do the work in produce.
class Source : public Module {
 public:
  static constexpr detail::Kind moduleKind = detail::Kind::Source;

  /// For a source whose outputs depend on its input. Called once the parameters are set, before any is connected.
  virtual void declareOutputs(const JobInfo& /*job*/) {}

  /// Called once, before the first next(). The events that are not needed belong to other shards, or are skipped.
  /// next() must still give their ids, but need not read their data.
  virtual void expect(const NeededEvents& /*needed*/) {}

  /// The next event, or nothing at the end. If it throws, the events before still go through, and then the job fails.
  virtual std::optional<SourceEvent> next() = 0;

  /// The share of the input that next() has given out, if it has an end.
  virtual std::optional<double> progress() const { return std::nullopt; }
};

}  // namespace pixreco
