#include <cmath>

#include "Linking.h"
#include "Majority.h"

namespace pixreco::truth {

void linkVertices(const Truth& truth, View<const Vertices> vertices, View<const Tracks> tracks,
                  View<const TrackLinks> trackLinks, float minPurity, View<VertexLinks> vertexLinks,
                  View<CollisionLinks> collisionLinks) {
  for (std::uint32_t row = 0; row < collisionLinks.rows(); ++row) collisionLinks.set(row, {.vertex = noLink});

  // Each track that is no fake votes for its particle's collision.
  std::vector<std::vector<std::uint32_t>> votes(vertices.rows());
  for (std::uint32_t track = 0; track < tracks.rows(); ++track) {
    if (trackLinks.particle(track) == noLink) continue;
    const std::uint32_t collision = truth.particles.collision(trackLinks.particle(track));
    if (!trackLinks.duplicate(track)) ++collisionLinks.nTracks(collision);
    if (vertices.rows() > 0 && tracks.vertex(track) != noVertex) votes[tracks.vertex(track)].push_back(collision);
  }

  std::vector<std::uint32_t> mostVotes(truth.collisions.rows());
  for (std::uint32_t row = 0; row < vertices.rows(); ++row) {
    const Majority majority = majorityOf(votes[row]);
    VertexLinks::Row link{.collision = noLink, .nTracks = vertices.nTracks(row)};
    if (link.nTracks > 0) link.purity = static_cast<float>(majority.votes) / static_cast<float>(link.nTracks);
    if (link.purity > minPurity) {
      link.collision = static_cast<std::int32_t>(majority.choice);
      link.residualZ = vertices.z(row) - truth.collisions.z(majority.choice);
      link.pullZ = link.residualZ * std::sqrt(vertices.weight(row));
      if (majority.votes > mostVotes[majority.choice]) {
        mostVotes[majority.choice] = majority.votes;
        collisionLinks.vertex(majority.choice) = static_cast<std::int32_t>(row);
      }
    }
    vertexLinks.set(row, link);
  }

  for (std::uint32_t row = 0; row < vertices.rows(); ++row) {
    const std::int32_t collision = vertexLinks.collision(row);
    vertexLinks.duplicate(row) = collision != noLink && collisionLinks.vertex(collision) != std::int64_t{row};
  }
}

}  // namespace pixreco::truth
