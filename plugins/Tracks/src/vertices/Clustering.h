// Groups an event's tracks in z around the peaks of their density (A. Rodriguez and A. Laio, Science 344 (2014) 1492).
// Each track points to the nearest one that stands higher, and those pointers lead up to a peak.
#pragma once

#include <pixreco/DataFormats/algorithm/Math.h>
#include <pixreco/DataFormats/algorithm/Team.h>
#include <pixreco/Tracks/VertexFinder.h>

namespace pixreco::detail::vertexing {

/// A track that takes part in the search.
struct VertexTrack {
  float z;
  float variance;
  float pt;
  std::uint32_t row;            ///< In the event's tracks.
  std::uint32_t group = noRow;  ///< Tracks with the same value belong together. It is noRow for those left out.

  PIXRECO_INLINE double weight() const { return 1.0 / variance; }
};

/// A track's place in the landscape of densities.
struct Rank {
  std::uint32_t density;
  std::uint32_t parent;  ///< A peak is its own parent.
};

/// A track from a file or from another module may have any values, so those that cannot be weighed stay out.
PIXRECO_INLINE bool takesPart(View<const Tracks> tracks, std::uint32_t row, const VertexOptions& options) {
  const float variance = tracks.covZipZip(row);
  const bool measured = math::isFinite(tracks.zip(row)) && math::isFinite(variance) && variance > 0;
  return measured && tracks.quality(row) >= TrackQuality::loose && tracks.nHits(row) >= options.minHits &&
         tracks.pt(row) >= options.minPt;
}

/// Whether a distance in z is small for the errors of two tracks.
PIXRECO_INLINE bool areCompatible(const VertexTrack& a, const VertexTrack& b, const VertexOptions& options) {
  return math::square(a.z - b.z) <= options.maxDistanceChi2 * (a.variance + b.variance);
}

/// The number of other tracks near track i. The tracks are sorted by z, so those lie on either side of it.
PIXRECO_INLINE std::uint32_t densityAt(std::span<const VertexTrack> tracks, std::uint32_t i,
                                       const VertexOptions& options) {
  const VertexTrack own = tracks[i];
  if (own.variance > options.maxSeedError * options.maxSeedError) return 0;
  std::uint32_t near = 0;
  for (std::uint32_t end = i; end > 0 && own.z - tracks[end - 1].z <= options.maxDistance; --end) {
    near += areCompatible(own, tracks[end - 1], options) ? 1 : 0;
  }
  for (std::uint32_t other = i + 1; other < tracks.size() && tracks[other].z - own.z <= options.maxDistance; ++other) {
    near += areCompatible(own, tracks[other], options) ? 1 : 0;
  }
  return near;
}

/// The closest of the near tracks that stand higher. Of two with equal density, the one sorted first stands higher.
PIXRECO_INLINE std::uint32_t parentOf(std::span<const VertexTrack> tracks, std::span<const Rank> ranks, std::uint32_t i,
                                      const VertexOptions& options) {
  std::uint32_t parent = i;
  float closest = math::infinity;
  const auto offer = [&](std::uint32_t other, float distance) {
    const bool higher = other < i ? ranks[other].density >= ranks[i].density : ranks[other].density > ranks[i].density;
    if (!higher || !areCompatible(tracks[i], tracks[other], options)) return;
    if (distance == closest && tracks[other].row > tracks[parent].row) return;
    parent = other;
    closest = distance;
  };

  // Each side is searched outwards, and only as far as the closest so far.
  for (std::uint32_t end = i; end > 0; --end) {
    const float distance = tracks[i].z - tracks[end - 1].z;
    if (distance > options.maxDistance || distance > closest) break;
    offer(end - 1, distance);
  }
  for (std::uint32_t other = i + 1; other < tracks.size(); ++other) {
    const float distance = tracks[other].z - tracks[i].z;
    if (distance > options.maxDistance || distance > closest) break;
    offer(other, distance);
  }
  return parent;
}

/// An event's share of the arrays that the clustering may work in. Each has a place for every track.
struct ClusteringArrays {
  std::span<VertexTrack> tracks, spare;
  std::span<Rank> ranks;
};

/// Returns the tracks that take part, group by group, and by rising row within a group.
PIXRECO_INLINE std::span<VertexTrack> clusterTracks(Team& team, View<const Tracks> input,
                                                    const ClusteringArrays& arrays, const VertexOptions& options) {
  const auto places = [&](std::uint32_t row) { return takesPart(input, row, options) ? 1U : 0U; };
  // The first pass only counts, since the arrays' size must be known before they can be put in fast memory.
  const auto fillNothing = [](std::uint32_t, std::uint32_t) {};
  const std::uint32_t count = team.countAndFill(input.rows(), places, fillNothing);
  const std::span<VertexTrack> tracks = team.fastArray(arrays.tracks.first(count));
  const std::span<Rank> ranks = team.fastArray(arrays.ranks.first(count));
  const std::span<VertexTrack> spare = team.fastArray(arrays.spare.first(count));
  team.countAndFill(input.rows(), places, [&](std::uint32_t row, std::uint32_t place) {
    if (places(row) == 0) return;
    const float variance = input.covZipZip(row);
    tracks[place] = {.z = input.zip(row), .variance = variance, .pt = input.pt(row), .row = row};
  });
  team.sort(tracks, spare, [](const VertexTrack& a, const VertexTrack& b) { return a.z < b.z; });

  team.forEach(count, [&](std::uint32_t i) { ranks[i].density = densityAt(tracks, i, options); });
  team.forEach(count, [&](std::uint32_t i) { ranks[i].parent = parentOf(tracks, ranks, i, options); });
  team.forEach(count, [&](std::uint32_t i) {
    std::uint32_t peak = i;
    while (ranks[peak].parent != peak) peak = ranks[peak].parent;
    if (ranks[peak].density >= options.minDensity) tracks[i].group = peak;
  });

  team.sort(tracks, spare, [](const VertexTrack& a, const VertexTrack& b) {
    return a.group != b.group ? a.group < b.group : a.row < b.row;
  });
  return tracks;
}

}  // namespace pixreco::detail::vertexing
