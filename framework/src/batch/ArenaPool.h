#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/framework/Source.h>

namespace pixreco::detail {

/// A stream's spare host arenas. A program such as Python may hold on to a batch's tables. It is then lent the arena
/// that they are in, and the stream goes on with one that has come back.
class ArenaPool {
 public:
  ArenaPool(Memory memory, bool poisoned);

  /// A spare arena, or else a new one.
  Arena take();

  /// The arena comes back when the last copy of the result is destroyed, on any thread. The events are kept until then
  /// too, since tables may have borrowed rows from them. The result may outlive the pool.
  std::shared_ptr<const void> lend(Arena arena, std::vector<SourceEvent> events);

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<Arena> arenas;
  };
  class Loan;

  Memory memory_;
  bool poisoned_;
  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
};

}  // namespace pixreco::detail
