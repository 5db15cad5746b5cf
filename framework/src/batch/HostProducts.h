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
    std::uint32_t events() const { return offsets.size() - 1; }

    // These three are only for a table, and only once its producer has ended.

    Extent rows(std::uint32_t event) const {
      if (hasBorrowed(event)) return borrowed[event];
      return storedRows().slice(offsets[event], offsets[event + 1] - offsets[event]);
    }
    /// Those of all events, but not the borrowed ones.
    Extent storedRows() const { return {storage->open().data, storage->open().capacity, 0, offsets.back()}; }
    bool hasBorrowed(std::uint32_t event) const { return !borrowed.empty() && borrowed[event].data != nullptr; }

    const Product* product;
    std::optional<HostStorage> storage = {};  ///< only for a table
    std::vector<std::uint32_t> offsets = {};  ///< where each event begins in the storage, and where the last ends
    std::vector<Extent> borrowed = {};        ///< for each event; it is empty if no event has borrowed rows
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
  /// The size of the rows of all tables, without the borrowed ones.
  std::size_t storedBytes() const;

  /// Call before endEvent if the producer has seen the event. It warns of a number that the job uses and that is
  /// missing.
  void checkPuts(const Node& producer, std::uint32_t event);
  /// Call for each event in turn, whether the producer has seen it or not. It notes which rows are that event's.
  void endEvent(const Node& producer, std::uint32_t event);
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
