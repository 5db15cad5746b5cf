#pragma once

#include <optional>
#include <span>

#include "ArenaPool.h"
#include "graph/Graph.h"

namespace pixreco::detail {

/// A batch's products in host memory. All tables lie in one arena, which is reset for each batch.
class HostProducts {
 public:
  /// One product, for all events of the batch.
  struct Slot {
    const Product* product;
    std::optional<HostStorage> storage = {};                ///< only for a table
    std::vector<Extent> rows = {};                          ///< each event's part of the table
    std::vector<std::shared_ptr<const void>> objects = {};  ///< each event's object, if the product is no table
    bool warnsIfMissing = false;
  };

  HostProducts(const Graph& graph, bool poisoned);
  HostProducts(const HostProducts&) = delete;
  HostProducts& operator=(const HostProducts&) = delete;

  /// Drops all products, and makes empty ones for this many events.
  void begin(std::uint32_t events);

  Slot& operator[](std::uint32_t product) { return slots_[product]; }
  const Slot& operator[](std::uint32_t product) const { return slots_[product]; }
  Arena& arena() { return arena_; }

  /// Call when a producer has returned from an event. It notes which rows of its tables are that event's.
  void endEvent(const Node& producer, std::uint32_t event);
  /// Call after the producer's last event. Only then have its tables stopped growing, and so moving.
  void endBatch(const Node& producer);
  /// Empties the producer's tables, so that it can begin again.
  void drop(const Node& producer);

  /// Keeps the tables alive for as long as the result is held. The next batch gets other memory.
  std::shared_ptr<const void> keep(std::span<const SourceEvent> events);

 private:
  ArenaPool pool_;
  Arena arena_;
  std::shared_ptr<const void> loan_;  // of this batch's arena, if keep() has been called
  std::vector<Slot> slots_;           // They use the arena, so they must be destroyed before it.
};

}  // namespace pixreco::detail
