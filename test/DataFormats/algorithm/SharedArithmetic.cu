#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/DataFormats/algorithm/Loops.h>
#include <pixreco/DataFormats/algorithm/Math.h>

#include "support/Catch.h"

using namespace pixreco;

// nvcc needs the types and functions around a device lambda to be visible outside the file.
namespace sharedArithmeticTest {

struct Item {
  float x, y;
  std::uint32_t number;
  float atan2, log, asinh;
  std::uint64_t sumBefore;
  double total;
};

/// Applies every function, sorts by the whole part of y, and sums.
template <class Workspace>
void workOn(Workspace& work, std::span<Item> items) {
  const std::span<Item> spare = work.template array<Item>(items.size());
  forEachEvent(work, [=] PIXRECO_HOST_DEVICE(const Team& team, std::uint32_t) {
    const std::uint32_t n = items.size();
    team.sort(items, spare, [](const Item& a, const Item& b) { return math::trunc(a.y) < math::trunc(b.y); });
    team.countAndFill(
        n, [&](std::uint32_t i) { return items[i].number % 5; },
        [&](std::uint32_t i, std::uint32_t before) { items[i].sumBefore = before; });
    team.forEachByWarp(n < 40 ? n : 40, [&](const Warp& warp, std::uint32_t first) {
      const double total = warp.sum(n - first, [&](std::uint32_t i) { return items[first + i].y / 3.0; });
      warp.once([&] { items[first].total = total; });
    });
    team.forEach(n, [&](std::uint32_t i) {
      Item& item = items[i];
      item.atan2 = math::atan2(item.y, item.x);
      item.log = math::log(math::abs(item.x));
      item.asinh = math::asinh(item.x);
    });
  });
}

std::vector<Item> results([[maybe_unused]] const std::string& backend, std::uint32_t count) {
  std::mt19937 random(count);
  std::normal_distribution<float> normal;
  std::vector<Item> items;
  for (std::uint32_t i = 0; i < count; ++i) {
    items.push_back({.x = normal(random) * std::exp(5 * normal(random)), .y = 4 * normal(random), .number = i});
  }
#ifdef __CUDACC__
  if (backend == "cuda") {
    const gpu::Stream stream;
    Arena memory(Memory::Device);
    DeviceWorkspace work(memory, stream);
    work.runToEnd(1, [&] {
      const std::span<Item> onGpu = work.array<Item>(count);
      gpu::copyAsync(onGpu.data(), items.data(), onGpu.size_bytes(), stream);
      workOn(work, onGpu);
      gpu::copyAsync(items.data(), onGpu.data(), onGpu.size_bytes(), stream);
    });
    return items;
  }
#endif
  HostWorkspace work;
  workOn(work, items);
  return items;
}

}  // namespace sharedArithmeticTest

TEST_CASE("The shared functions are as accurate as they say") {
  double atan2Error = 0, logError = 0, asinhError = 0;
  for (const auto& item : sharedArithmeticTest::results("cpu", 20'000)) {
    const double x = item.x;
    atan2Error = std::max(atan2Error, std::abs(item.atan2 / std::atan2(double{item.y}, x) - 1));
    logError = std::max(logError, std::abs(item.log / std::log(std::abs(x)) - 1));
    asinhError = std::max(asinhError, std::abs(item.asinh / std::asinh(x) - 1));
  }
  CHECK(atan2Error < 4e-7);
  CHECK(logError < 4e-7);
  CHECK(asinhError < 6e-7);

  CHECK(math::atan2(0, 0) == 0);
  CHECK(math::atan2(0, -1) == math::pi);
  CHECK(math::log(1) == 0);
  CHECK(math::log(0) == -math::infinity);
  CHECK(math::log(math::infinity) == math::infinity);
  CHECK(std::isnan(math::log(-1)));
  CHECK(std::abs(math::log(1e-40F) - std::log(1e-40F)) < 2e-5);
}

TEST_CASE("A team sorts stably and counts and sums in order") {
  for (const std::uint32_t count : {1, 2, 7, 1000}) {
    const auto items = sharedArithmeticTest::results("cpu", count);
    CHECK(
        std::ranges::is_sorted(items, {}, [](const auto& item) { return std::pair(std::trunc(item.y), item.number); }));
    std::uint32_t places = 0;
    std::uint32_t numbers = 0;
    double total = 0;
    for (const auto& item : items) {
      CHECK(item.sumBefore == places);
      places += item.number % 5;
      numbers += item.number;
      total += item.y / 3.0;
    }
    CHECK(numbers == count * (count - 1) / 2);
    CHECK(std::abs(items[0].total - total) < 1e-10);
  }
}

GPU_TEST("Functions and sorts and sums have the same bits on the GPU", "") {
  for (const std::uint32_t count : {1, 2, 7, 256, 257, 20'000}) {
    const auto host = sharedArithmeticTest::results("cpu", count);
    const auto device = sharedArithmeticTest::results("cuda", count);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point, and the struct has no padding
    CHECK(std::memcmp(host.data(), device.data(), count * sizeof(host[0])) == 0);
  }
}
