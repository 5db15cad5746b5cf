#include <cmath>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/Truth.h>
#include <pixreco/DataFormats/TruthLinks.h>
#include <pixreco/DataFormats/Vertices.h>
#include <pixreco/framework/ModuleTest.h>

#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

/// Three particles cross a module in each barrel layer. The first two come from one collision, and share a cluster in
/// the first layer. The third leaves no hit in the last layer.
struct LinkedEvent {
  LinkedEvent() {
    for (const std::uint16_t module : {0, 96, 320, 672}) {
      for (const std::uint32_t particle : {0, 1, 2}) {
        const bool merges = module == 0 && particle == 1;
        const float x = merges ? 0.008F : 0.2F * static_cast<float>(particle);
        crossings.push_back({.detectorIndex = module, .particle = particle, .xLocal = x});
        if (merges || (module == 672 && particle == 2)) continue;
        hits.push_back({.detectorIndex = module, .clusterSizeX = 16, .clusterSizeY = 8, .xLocal = x + 0.001F});
      }
    }
    hits.push_back({.detectorIndex = 672, .clusterSizeX = 8, .clusterSizeY = 8, .xLocal = -0.5F});

    addTrack({0, 2, 5}, 1);      // This is a part of the next.
    addTrack({0, 2, 5, 8}, 0);   // The first particle.
    addTrack({0, 3, 6, 9}, 0);   // The second.
    addTrack({1, 4, 7, 10}, 2);  // The third, with a hit of noise.
  }

  void addTrack(const std::vector<std::uint32_t>& rows, std::int32_t vertex) {
    tracks.push_back({.nHits = static_cast<std::uint8_t>(rows.size()),
                      .firstHit = static_cast<std::uint32_t>(trackHits.size()),
                      .vertex = vertex,
                      .tip = -0.03F,
                      .qOverPt = 0.5F,
                      .covTipTip = 1e-4F});
    for (const std::uint32_t row : rows) trackHits.push_back({row});
  }

  ModuleTest::Results link(const std::string& parameters = "{}") const {
    ModuleTest test("TruthLinker", parameters, "{type: IdealConditions}");
    test.giveRows<Collisions>("truth", {{.y = 0.05F, .z = 1}, {.z = -3}});
    test.giveRows<Particles>("truth", particles);
    test.giveRows<Crossings>("truth", crossings);
    test.giveRows<Hits>("hits", hits);
    test.giveRows<Tracks>("tracks", tracks);
    test.giveRows<TrackHits>("trackHits", trackHits);
    test.giveRows<Vertices>("vertices", {{.z = 1.5F, .weight = 16, .nTracks = 2}, {.nTracks = 1}, {.nTracks = 1}});
    return test.run("cpu");
  }

  std::vector<Particles::Row> particles = {
      {.pt = 2, .charge = 1}, {.pt = 4, .charge = -1}, {.pt = 1, .charge = 1, .collision = 1}};
  std::vector<Crossings::Row> crossings;
  std::vector<Hits::Row> hits;
  std::vector<Tracks::Row> tracks;
  std::vector<TrackHits::Row> trackHits;
};

template <class Value>
std::vector<int> integersOf(std::span<const Value> column) {
  return {column.begin(), column.end()};
}

}  // namespace

TEST_CASE("A particle that crosses a cluster twice counts once") {
  LinkedEvent event;
  const Crossings::Row inLastLayer = event.crossings[9];
  event.crossings.insert(event.crossings.begin() + 9, inLastLayer);
  const ModuleTest::Results results = event.link();
  CHECK(results.table<HitLinks>("hits").nParticles(8) == 1);
  CHECK(results.table<TrackLinks>("tracks").purity(1) == 1);
}

TEST_CASE("Merged clusters and duplicates and fakes are linked by the rules") {
  const ModuleTest::Results results = LinkedEvent().link();
  const View<const HitLinks> hits = results.table<HitLinks>("hits");
  CHECK(integersOf(hits.particle()) == std::vector{0, 2, 0, 1, 2, 0, 1, 2, 0, 1, -1});
  CHECK(integersOf(hits.nParticles()) == std::vector{2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0});
  CHECK(hits.residualX(0) == 0.001F);

  const View<const TrackLinks> tracks = results.table<TrackLinks>("tracks");
  CHECK(integersOf(tracks.particle()) == std::vector{0, 0, 1, -1});
  CHECK(integersOf(tracks.duplicate()) == std::vector{1, 0, 0, 0});
  CHECK(tracks.purity(3) == 0.75F);
  CHECK(tracks.residualQOverPt(2) == 0.75F);
  CHECK(std::abs(tracks.pullTip(1) - 2) < 1e-4);  // A particle along x that starts at y = 0.05 has the tip -0.05.

  const View<const ParticleLinks> particles = results.table<ParticleLinks>("particles");
  CHECK(integersOf(particles.track()) == std::vector{1, 2, -1});
  CHECK(integersOf(particles.nLayers()) == std::vector{4, 4, 4});
  CHECK(integersOf(particles.nLayersWithHit()) == std::vector{4, 4, 3});

  const View<const VertexLinks> vertices = results.table<VertexLinks>("vertices");
  CHECK(integersOf(vertices.collision()) == std::vector{0, 0, -1});
  CHECK(integersOf(vertices.duplicate()) == std::vector{0, 1, 0});
  CHECK(vertices.pullZ(0) == 2);
  CHECK(integersOf(results.table<CollisionLinks>("collisions").vertex()) == std::vector{0, -1});
  CHECK(integersOf(results.table<CollisionLinks>("collisions").nTracks()) == std::vector{2, 0});

  CHECK(LinkedEvent().link("{minTrackPurity: 0.7}").table<TrackLinks>("tracks").particle(3) == 2);
}

TEST_CASE("Tables that do not belong together are not linked") {
  const auto refusal = [](auto spoil) {
    LinkedEvent event;
    spoil(event);
    return errorOf([&] { event.link(); });
  };
  CHECK_CONTAINS(refusal([](LinkedEvent& event) { event.particles.pop_back(); }), "crossing 2 refers to particle 2");
  CHECK_CONTAINS(refusal([](LinkedEvent& event) { event.hits[1].detectorIndex = 1856; }),
                 "hit 1 refers to module 1856");
  CHECK_CONTAINS(refusal([](LinkedEvent& event) { event.hits.pop_back(); }), "track hit 14 refers to hit 10");
  CHECK_CONTAINS(refusal([](LinkedEvent& event) { event.trackHits.pop_back(); }), "the hits of track 3 lie beyond");
  CHECK_CONTAINS(refusal([](LinkedEvent& event) { event.tracks[0].vertex = 3; }), "a track refers to vertex 3");
  const auto forgetVertices = [](LinkedEvent& event) {
    for (Tracks::Row& track : event.tracks) track.vertex = noVertex;
  };
  CHECK_CONTAINS(refusal(forgetVertices), "no track has a vertex");
}
