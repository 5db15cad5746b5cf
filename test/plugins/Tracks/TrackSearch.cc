#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include <pixreco/conditions/IdealDetector.h>

#include "CompareTracks.h"
#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

/// Copies of a particle's hits, so close together that any choice of one from each layer makes a track.
HitList bundleOfHits(const std::array<int, 4>& copiesInLayer) {
  HitList hits;
  for (std::uint32_t layer = 0; layer < 4; ++layer) {
    for (int copy = 0; copy < copiesInLayer[layer]; ++copy) hits.push_back(*hitOf({.z = 1 + 2e-6 * copy}, layer));
  }
  return hits;
}

}  // namespace

BACKEND_TEST("Seeded events give the tracks of a brute-force search") {
  for (const TrackMode mode : {TrackMode::Quadruplets, TrackMode::Triplets}) {
    for (const std::uint32_t seed : {1, 2}) {
      const PlainTracks want = checkAgainstBruteForce(backend, randomEvent(seed, 300, 45), phase1Options(mode));
      CHECK(want.kept.size() > 70);
      CHECK(want.fishboneKilled > 10);
      CHECK(want.lostCells > 10);
      CHECK((mode == TrackMode::Quadruplets || want.lostHits > 5));
    }
  }
}

BACKEND_TEST("Every optional cut agrees with a brute-force search") {
  const HitList hits = randomEvent(3, 300, 10);
  TrackOptions options = phase1Options(TrackMode::Triplets);
  std::uint32_t doublets = plainTracks(hits, options).doublets;
  const auto checkThatItChangesDoublets = [&] {
    const std::uint32_t before = doublets;
    doublets = checkAgainstBruteForce(backend, hits, options).doublets;
    CHECK(doublets != before);
  };
  options.idealConditions = false;
  checkThatItChangesDoublets();
  options.pairs[0].deltaZ = {-3, 8};
  options.pairs[3].outerZ = {-12, 20};
  checkThatItChangesDoublets();
  options.pairs[6].innerR = {5, 10};
  options.pairs[7].outerR = {7, 12};
  checkThatItChangesDoublets();
  options.doubletMinPt = 0.05F;
  options.pairs[8].window = TrackOptions::maxWindow;
  options.pairs[13].window = 0;
  checkThatItChangesDoublets();
}

TEST_CASE("Every instruction set finds the same tracks") {
  const HitList hits = randomEvent(4, 300, 45);
  const TrackOptions options = phase1Options(TrackMode::Triplets);
  const FoundTracks want = findTracks("cpu", hits, options);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    const FoundTracks found = findTracks("cpu", hits, options);
    hwy::SetSupportedTargetsForTest(0);
    REQUIRE(found.chains == want.chains);
    const auto sameFit = [](const Tracks::Row& a, const Tracks::Row& b) {
      return a.phi == b.phi && a.tip == b.tip && a.zip == b.zip && a.chi2 == b.chi2 && a.covZipZip == b.covZipZip;
    };
    CHECK(std::ranges::equal(found.tracks, want.tracks, sameFit));
  }
}

BACKEND_TEST("Seventeen compatible hits in each of four layers give every tuple") {
  const HitList hits = bundleOfHits({17, 17, 17, 17});
  TrackOptions options = phase1Options(TrackMode::Quadruplets);
  options.maxTuples = 17 * 17 * 17 * 17;
  const FoundTracks found = findTracks(backend, hits, options);
  CHECK(found.tuples == options.maxTuples);
  CHECK(!found.tracks.empty());
  --options.maxTuples;
  CHECK_FAILS(findTracks(backend, hits, options), "more tuples than maxTuples");
}

BACKEND_TEST("An event with far too many tuples fails as soon as it passes the limit") {
  TrackOptions options = phase1Options(TrackMode::Quadruplets);
  options.maxTuples = 100'000;
  CHECK_FAILS(findTracks(backend, bundleOfHits({60, 60, 60, 60}), options), "more tuples than maxTuples");
}

BACKEND_TEST("No list of partners has a fixed length") {
  for (const std::array<int, 4>& copies : {std::array{257, 1, 1, 1}, {1, 1, 1, 300}, {50, 50, 1, 1}, {1, 600, 1, 1}}) {
    const PlainTracks want =
        checkAgainstBruteForce(backend, bundleOfHits(copies), phase1Options(TrackMode::Quadruplets));
    CHECK(static_cast<int>(want.tuples) == copies[0] * copies[1] * copies[2] * copies[3]);
  }
}

BACKEND_TEST("With any one layer empty the others give their tracks") {
  const HitList all = randomEvent(6, 150, 0);
  for (std::uint32_t empty = 0; empty < toyGeometry().layers(); ++empty) {
    HitList hits = all;
    std::erase_if(hits,
                  [&](const Hits::Row& hit) { return toyGeometry().modules()[hit.detectorIndex].layer == empty; });
    CHECK(checkAgainstBruteForce(backend, hits, phase1Options(TrackMode::Triplets)).kept.size() > 10);
  }
}

BACKEND_TEST("The longest track follows from the pairs and the geometry") {
  // Twenty barrel layers, of which the first has three modules and the others one.
  constexpr std::uint32_t layers = 20;
  const auto radiusOf = [](std::uint32_t layer) { return 3.0 + layer; };
  std::vector<ModuleGeometry> modules;
  TrackOptions options;
  HitList hits;
  for (std::uint32_t layer = 0; layer < layers; ++layer) {
    ModuleGeometry module = ideal::phase2Geometry().modules()[0];
    module.layer = layer;
    for (int copy = 0; copy < (layer == 0 ? 3 : 1); ++copy) {
      module.detId = modules.size() + 1;
      modules.push_back(module);
    }
    const double azimuth = 0.26 - std::asin(radiusOf(layer) / 400);
    hits.push_back(
        hitAt(0, radiusOf(layer) * std::cos(azimuth), radiusOf(layer) * std::sin(azimuth), 0.1 * radiusOf(layer)));
    hits.back().detectorIndex = modules.size() - 1;
    if (layer > 0)
      options.pairs.push_back({.inner = layer - 1, .outer = layer, .start = layer == 1, .window = 300, .maxDr = 5});
  }
  const FoundTracks found = findTracks(backend, hits, options, Geometry(Geometry::Sensors::Uniform, modules));
  REQUIRE(found.tracks.size() == 1);
  CHECK(found.chains[0].size() == layers);
  CHECK(std::abs(found.tracks[0].pt - 200 * MagneticField().gevPerCm()) < 0.01);
}

BACKEND_TEST("Of parallel cells the shortest stays in every order of the hits") {
  // The particle leaves hits in three modules of layer 0, and the outermost is on its track.
  const HitList track = hitsOf({.pt = 50});
  std::array<double, 3> stretches = {0.96, 0.98, 1};
  do {
    HitList hits;
    for (const double stretch : stretches) {
      hits.push_back(hitAt(0, stretch * track[0].xGlobal, stretch * track[0].yGlobal, stretch * track[0].zGlobal));
      hits.back().detectorIndex = hits.size();
    }
    hits.insert(hits.end(), track.begin() + 1, track.end());
    const auto outermost = static_cast<std::uint32_t>(std::ranges::max_element(stretches) - stretches.begin());
    const FoundTracks found = findTracks(backend, hits);
    CHECK(found.tuples == 1);
    CHECK(found.chains == std::vector<HitChain>{{outermost, 3, 4, 5}});
  } while (std::ranges::next_permutation(stretches).found);
}

BACKEND_TEST("Of equal tracks that share a cell the last in canonical order stays") {
  HitList hits = hitsOf({});
  hits.insert(hits.end(), 2, HitList(hits).back());
  const FoundTracks found = findTracks(backend, hits);
  CHECK(found.tuples == 3);
  CHECK(found.chains == std::vector<HitChain>{{0, 1, 2, 5}});
}

BACKEND_TEST("A track across the seam of the azimuth is found as when turned") {
  for (const double seam : {0.0, std::numbers::pi}) {
    for (const int charge : {1, -1}) {
      const HitList across = hitsOf({.pt = 1, .phi = seam + 0.05 * charge, .charge = charge});
      REQUIRE(across.front().yGlobal * across.back().yGlobal < 0);
      const FoundTracks found = findTracks(backend, across);
      REQUIRE(found.tracks.size() == 1);
      CHECK(found.tracks[0].charge == charge);
      CHECK(std::abs(found.tracks[0].pt - 1) < 1e-3);
      CHECK(std::abs(std::remainder(found.tracks[0].phi - seam, 2 * std::numbers::pi) - 0.05 * charge) < 1e-5);
    }
  }
}

BACKEND_TEST("The window in z is a parameter") {
  TrackOptions options = phase1Options(TrackMode::Quadruplets);
  CHECK(findTracks(backend, hitsOf({.z = 11}), options).tracks.size() == 1);
  CHECK(findTracks(backend, hitsOf({.z = 13}), options).tuples == 0);
  options.maxZ0 = 14;
  CHECK(findTracks(backend, hitsOf({.z = 13}), options).tuples == 1);
  CHECK(findTracks(backend, hitsOf({.z = 13}), options).tracks.empty());
  options.maxZip = 14;
  CHECK(findTracks(backend, hitsOf({.z = 13}), options).tracks.size() == 1);
}

BACKEND_TEST("Hits out of order or in a missing module are refused") {
  HitList hits = hitsOf({});
  std::swap(hits[1], hits[2]);
  CHECK_FAILS(findTracks(backend, hits), "not in the order of their layers");
  hits = hitsOf({});
  hits.back().detectorIndex = 65534;
  CHECK_FAILS(findTracks(backend, hits), "a module that the geometry lacks");
}

TEST_CASE("The track finder refuses a field of 0") {
  CHECK_FAILS(TrackFinder(phase1Options(TrackMode::Triplets), toyGeometry(), {0}), "field: tracks cannot be measured");
}
