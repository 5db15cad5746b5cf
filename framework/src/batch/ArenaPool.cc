#include "ArenaPool.h"

#include <utility>

namespace pixreco::detail {
namespace {

/// Arenas that come back beyond this number are freed.
constexpr std::size_t mostSpareArenas = 8;

}  // namespace

class ArenaPool::Loan {
 public:
  Loan(Arena arena, std::vector<SourceEvent> events, std::weak_ptr<Spares> home)
      : arena_(std::move(arena)), events_(std::move(events)), home_(std::move(home)) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  /// The mutex also puts the holder's last reads before the stream's next writes.
  ~Loan() {
    const std::shared_ptr<Spares> spares = home_.lock();
    if (!spares) return;
    const std::scoped_lock lock(spares->mutex);
    if (spares->arenas.size() < mostSpareArenas) spares->arenas.push_back(std::move(arena_));
  }

 private:
  Arena arena_;
  std::vector<SourceEvent> events_;
  std::weak_ptr<Spares> home_;
};

ArenaPool::ArenaPool(Memory memory, bool poisoned) : memory_(memory), poisoned_(poisoned) {
  // A loan's destructor must not allocate, since it cannot throw.
  spares_->arenas.reserve(mostSpareArenas);
}

Arena ArenaPool::take() {
  const std::scoped_lock lock(spares_->mutex);
  if (spares_->arenas.empty()) {
    Arena fresh(memory_);
    if (poisoned_) fresh.poison();
    return fresh;
  }
  Arena spare = std::move(spares_->arenas.back());
  spares_->arenas.pop_back();
  return spare;
}

std::shared_ptr<const void> ArenaPool::lend(Arena arena, std::vector<SourceEvent> events) {
  return std::make_shared<Loan>(std::move(arena), std::move(events), spares_);
}

}  // namespace pixreco::detail
