#include <set>

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/DataFormats/DetSets.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/table/AnyTable.h>

#include "support/Catch.h"
#include "support/RandomPixels.h"
#include "support/Reconstruct.h"

using namespace pixreco;

namespace {

PIXRECO_TABLE(Mixed,
              (bool, flag, "", "A flag"),
              (double, length, "cm", "A length"),
              (std::int16_t, count, "", "A count"));

}  // namespace

TEST_CASE("A table keeps its rows as it grows and describes its columns") {
  HostTable<Mixed> table;
  for (std::int16_t i = 0; i < 1000; ++i) table.builder().append({i % 3 == 0, i / 2., static_cast<std::int16_t>(-i)});
  const View<const Mixed> tail = table.view().slice(990, 10);
  CHECK(std::tuple(tail.flag(9), tail[1].length, tail.count().front()) == std::tuple(true, 495.5, -990));
  CHECK(reinterpret_cast<std::uintptr_t>(table.view().length().data()) % 64 == 0);

  const AnyTable any(Mixed::info, tail.extent_);
  CHECK(any.visit(2, [](auto values) { return static_cast<double>(values.back()); }) == -999);
  CHECK(std::string(Mixed::info.columns[1].unit) == "cm");
  CHECK(Mixed::info.rowBytes() == 11);
  CHECK_FAILS(table.builder().resize(std::size_t{1} << 32), "cannot have more than");
}

TEST_CASE("An arena gives the same memory again once it has grown") {
  Arena arena(Memory::Host);
  const auto round = [&] {
    arena.reset();
    return std::vector{arena.array<char>(1000), arena.array<char>(0), arena.array<char>(70000), arena.array<char>(1)};
  };
  round();
  const std::vector<char*> second = round();
  CHECK(second[3] - second[0] == 1024 + 256 + 70144);
  CHECK((round() == second));
  CHECK_FAILS(arena.array<char>(std::size_t{1} << 60), "out of host memory");
}

TEST_CASE("The azimuth index finds exactly the hits within a window") {
  const Geometry& geometry = test::idealDetector().geometry;
  const test::Tables tables = test::reconstruct("cpu", geometry, test::randomPixels(geometry, 1, 1500, 15));
  const AzimuthIndex index{tables.bins.view(), tables.order.view()};
  const View<const Hits> hits = tables.hits.view();
  for (std::uint32_t from = 0; from < hits.rows(); from += 41) {
    const std::uint32_t layer = geometry.modules()[hits.detectorIndex(from)].layer;
    CHECK(index.layerOf(from) == layer);
    for (const std::uint16_t window : {0, 700, 20000, 32700, 65535}) {
      std::multiset<std::uint32_t> found, wanted;
      index.forEachNear(hits, layer, hits.iphi(from), window, [&](std::uint32_t hit) { found.insert(hit); });
      for (std::uint32_t hit = 0; hit < hits.rows(); ++hit) {
        const bool near = std::abs(std::remainder(hits.iphi(hit) - hits.iphi(from), 65536)) <= window;
        if (near && geometry.modules()[hits.detectorIndex(hit)].layer == layer) wanted.insert(hit);
      }
      CHECK((found == wanted));
    }
  }
}

TEST_CASE("A detector's rows are found by its id") {
  const HostTable<DetIds> table = {{3}, {3}, {8}, {9}, {9}, {9}};
  CHECK(detSet(table.view(), 9).rows() == 3);
  CHECK(detSet(table.view(), 4).rows() == 0);
  std::vector<std::uint32_t> seen;
  forEachDetSet(table.view(),
                [&](std::uint32_t id, View<const DetIds> rows) { seen.insert(seen.end(), {id, rows.rows()}); });
  CHECK(seen == std::vector<std::uint32_t>{3, 2, 8, 1, 9, 3});
}
