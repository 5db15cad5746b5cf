#include "batch/ArenaPool.h"

#include <optional>

#include "support/Catch.h"

TEST_CASE("A lent arena comes back only when its holder lets go") {
  std::optional<pixreco::detail::ArenaPool> pool(std::in_place, pixreco::Memory::Host, false);
  pixreco::Arena arena = pool->take();
  arena.array<int>(10);
  arena.reset();  // From now on it has one block, which it uses again and again.
  int* numbers = arena.array<int>(10);
  const auto input = std::make_shared<int>();

  std::shared_ptr<const void> loan = pool->lend(std::move(arena), {{.data = input}});
  CHECK(pool->take().array<int>(10) != numbers);
  CHECK(input.use_count() == 2);

  loan.reset();
  CHECK(input.use_count() == 1);
  pixreco::Arena returned = pool->take();
  returned.reset();
  CHECK(returned.array<int>(10) == numbers);

  // A loan may outlive the pool.
  numbers[9] = 7;
  loan = pool->lend(std::move(returned), {});
  pool.reset();
  CHECK(numbers[9] == 7);
}
