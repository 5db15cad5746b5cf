#pragma once

#include <optional>
#include <span>

#include <pixreco/DataFormats/algorithm/HostWorkspace.h>

#include "DeviceProducts.h"
#include "HostProducts.h"
#include "InputBatch.h"
#include "Transfers.h"

namespace pixreco::detail {

/// The events that a stream is working on, with their products on the host and on the GPU. It calls the modules, which
/// see it through an Event or a Batch.
class BatchData {
 public:
  BatchData(const Graph& graph, std::uint32_t streamIndex, MemoryBudget* deviceBudget, bool poisoned);

  /// Drops all products, and starts on some of the input's events. The GPU must have finished with the last ones.
  void begin(const InputBatch& input, std::uint32_t first, std::uint32_t count);

  std::uint32_t events() const { return events_.size(); }

  // These two exist only in a job that uses the GPU.
  DeviceProducts& device() { return *device_; }
  Transfers& transfers() { return *transfers_; }

  void produceOnHost(const Node& node);
  void produceOnGpu(const Node& node);
  void analyzeOnHost(const Node& node, std::uint32_t event);
  /// Returns false if the module must be called for each event instead.
  bool analyzeInOneCall(const Node& node);
  /// The inputs must have been selected.
  void analyzeOnGpu(const Node& node);
  void write(const Node& node, std::uint32_t event);

  /// Whether the event passes a host module's `when`.
  bool passes(const Node& node, std::uint32_t event) const { return !node.gated() || passesGate(node, event); }
  /// A table that is on the host.
  AnyTable table(std::uint32_t product, std::uint32_t event) const;
  /// The same for all events together. Gives nothing if any has borrowed its rows.
  std::optional<AnyTable> joinedTable(std::uint32_t product) const;
  /// The rows that a table on either side has in these events, once all producers have run. An object has none.
  std::uint64_t countRows(std::uint32_t product, std::span<const std::uint32_t> events) const;
  std::size_t hostBytes() const { return host_.storedBytes(); }

  /// Keeps the batch's host tables alive for as long as the result is held. Every producer must have run.
  std::shared_ptr<const void> keepHostTables() { return host_.keep(events_); }

 private:
  friend class pixreco::Batch;
  friend class pixreco::Event;
  friend class SmallEvents;

  /// Returns false if the module must be called for each event instead.
  bool produceInOneCall(const Node& node);
  bool passesGate(const Node& node, std::uint32_t event) const;

  std::uint32_t streamIndex_;
  HostProducts host_;
  HostWorkspace hostWorkspace_;
  std::optional<DeviceProducts> device_;
  std::optional<Transfers> transfers_;

  const InputBatch* input_ = nullptr;
  std::uint32_t first_ = 0;  // the index in the input of the first of these events
  std::span<const SourceEvent> events_;
};

}  // namespace pixreco::detail
