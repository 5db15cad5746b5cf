#include <random>

#include <pixreco/io/detail/SortedList.h>

#include "support/Catch.h"

TEST_CASE("A SortedList sorts a list of any length") {
  std::mt19937 random(1);
  for (const std::size_t length : {0, 1, 99, 100, 101, 200, 256, 2999}) {
    pixreco::detail::SortedList<std::uint64_t> list(100);
    std::vector<std::uint64_t> expected;
    while (expected.size() < length) {
      expected.push_back(random() % 1000);
      list.add(expected.back());
    }
    list.sort();
    std::ranges::sort(expected);

    std::vector<std::uint64_t> rising(list.size());
    std::vector<std::uint64_t> falling(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) rising[i] = list[i];
    for (std::size_t i = list.size(); i > 0; --i) falling[i - 1] = list[i - 1];
    CHECK(rising == expected);
    CHECK(falling == expected);
  }
}
