#include <algorithm>
#include <cmath>
#include <random>

#include "PlainTracking.h"
#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

using TrackList = std::vector<Tracks::Row>;

Tracks::Row trackFrom(double z, double error = 0.005, double pt = 1) {
  return {.quality = TrackQuality::loose,
          .nHits = 4,
          .pt = static_cast<float>(pt),
          .zip = static_cast<float>(z),
          .covZipZip = static_cast<float>(error * error)};
}

/// Tracks spread evenly over two of their errors.
void addCollision(TrackList& tracks, double z, int count, double pt = 1) {
  for (int i = 0; i < count; ++i) tracks.push_back(trackFrom(z + 0.01 * (i + 0.5) / count - 0.005, 0.005, pt));
}

FoundVertices checkAgainstPlainVertices(const std::string& backend, const TrackList& tracks) {
  FoundVertices found = findVertices(backend, tracks);
  const FoundVertices want = plainVertices(tracks);
  CHECK(found.vertexOfTrack == want.vertexOfTrack);
  const auto agree = [](const Vertices::Row& a, const Vertices::Row& b) {
    const auto close = [](float x, float y) { return std::abs(x - y) <= 1e-6 * std::abs(y); };
    return close(a.z, b.z) && close(a.weight, b.weight) && close(a.chi2, b.chi2) && a.ndof == b.ndof &&
           a.nTracks == b.nTracks && a.sumPt2 == b.sumPt2;
  };
  CHECK(std::ranges::equal(found.vertices, want.vertices, agree));
  return found;
}

}  // namespace

BACKEND_TEST("Seeded tracks give the vertices of a brute-force search") {
  std::size_t splits = 0;
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    std::normal_distribution normal;
    std::uniform_real_distribution uniform;
    TrackList tracks;
    for (int collision = 0; collision < 40; ++collision) {
      const double z = 0.8 * normal(random);
      for (int count = 1 + random() % 25; count > 0; --count) {
        // Rounding z makes ties, and wide tails make outliers.
        const double error = 0.001 + 0.015 * uniform(random);
        const double measured = std::round(2000 * (z + 1.6 * error * normal(random))) / 2000;
        tracks.push_back(trackFrom(measured, error, 0.3 / (0.01 + uniform(random))));
        tracks.back().nHits = 3 + random() % 4;
      }
    }
    std::ranges::shuffle(tracks, random);
    const std::size_t vertices = checkAgainstPlainVertices(backend, tracks).vertices.size();
    CHECK(vertices > 10);
    splits += vertices - findVertices(backend, tracks, {.splitRounds = 0}).vertices.size();
  }
  CHECK(splits > 3);
}

BACKEND_TEST("Of seventeen clusters only the one with two close vertices is split") {
  TrackList tracks;
  for (int i = 0; i < 17; ++i) addCollision(tracks, i - 8, 10);
  addCollision(tracks, 0.036, 10);
  tracks.push_back(trackFrom(0.018));
  CHECK(findVertices(backend, tracks, {.splitRounds = 0}).vertices.size() == 17);
  const FoundVertices found = checkAgainstPlainVertices(backend, tracks);
  REQUIRE(found.vertices.size() == 18);
  for (const Vertices::Row& vertex : found.vertices) CHECK((vertex.nTracks == 10 || vertex.nTracks == 11));
}

BACKEND_TEST("The numbers of vertices and of their tracks have no cap") {
  TrackList many;
  for (int i = 0; i < 1100; ++i) addCollision(many, 0.2 * i, 3);
  CHECK(findVertices(backend, many).vertices.size() == 1100);

  TrackList busy;
  addCollision(busy, 1, 600);
  const FoundVertices one = findVertices(backend, busy);
  REQUIRE(one.vertices.size() == 1);
  CHECK(one.vertices[0].nTracks == 600);
  CHECK(one.vertices[0].ndof == 599);

  addCollision(busy, 1.036, 600);
  busy.push_back(trackFrom(1.018));
  CHECK(findVertices(backend, busy, {.splitRounds = 0}).vertices.size() == 1);
  CHECK(findVertices(backend, busy).vertices.size() == 2);
}

BACKEND_TEST("A vertex with one track of 2 TeV comes before a soft and busy one") {
  TrackList tracks;
  addCollision(tracks, -1, 150, 5);
  addCollision(tracks, 2, 2);
  tracks.push_back(trackFrom(2, 0.002, 2000));
  const FoundVertices found = findVertices(backend, tracks);
  REQUIRE(found.vertices.size() == 2);
  CHECK(found.vertices[0].sumPt2 == 4'000'002);
  CHECK(found.vertexOfTrack.back() == 0);
}

BACKEND_TEST("Tracks at one z keep their weight and those that cannot be weighed stay out") {
  TrackList tracks(4, trackFrom(0.5, 1.0 / 128));
  tracks.push_back(trackFrom(std::nan("")));
  tracks.push_back(trackFrom(0.5, 0));
  const FoundVertices found = findVertices(backend, tracks);
  REQUIRE(found.vertices.size() == 1);
  CHECK(found.vertices[0].weight == 4 * 128 * 128);
  CHECK(found.vertexOfTrack == std::vector{0, 0, 0, 0, -1, -1});
  CHECK(findVertices(backend, {}).vertices.empty());
}

BACKEND_TEST("A vertex that loses all its tracks is dropped") {
  TrackList tracks;
  addCollision(tracks, 0, 4);
  const FoundVertices found = findVertices(backend, tracks, {.firstMaxChi2 = 1e-6F});
  CHECK(found.vertices.empty());
  CHECK(found.vertexOfTrack == std::vector(4, -1));
}
