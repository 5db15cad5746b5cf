// From tracks to vertices: cluster, fit, split, fit again, and sort. A team of threads does each event.
#pragma once

#include <pixreco/DataFormats/algorithm/Loops.h>

#include "VertexFit.h"

namespace pixreco::detail::vertexing {

/// A fitted group of tracks, stored at its group number. A cluster that begins at index i of the sorted tracks becomes
/// group i. If it is split, its half at higher z becomes group i + 1, which is free since it has two tracks or more.
struct Candidate {
  Vertices::Row vertex;  ///< It has no tracks if there is no such group.
  std::uint32_t lowestRow;
  std::uint32_t outputRow;
};

/// Where a cluster's tracks are among the sorted ones.
struct TrackRange {
  std::uint32_t first, count;
};

/// An event's share of the arrays. Each has a place for every track.
struct EventArrays {
  ClusteringArrays clustering;
  std::span<TrackRange> clusters;
  std::span<Candidate> candidates;
  std::span<std::uint32_t> order, spareOrder;  ///< The groups that are vertices, in the order of the output.
};

/// Lists the runs of tracks with the same group, and returns their number.
PIXRECO_INLINE std::uint32_t listClusters(const Team& team, std::span<const VertexTrack> tracks,
                                          std::span<TrackRange> clusters) {
  const auto places = [&](std::uint32_t i) {
    const bool beginsRun = i == 0 || tracks[i - 1].group != tracks[i].group;
    return beginsRun && tracks[i].group != noRow ? 1U : 0U;
  };
  return team.countAndFill(tracks.size(), places, [&](std::uint32_t first, std::uint32_t place) {
    if (places(first) == 0) return;
    const auto inRun = [&](std::uint32_t i) { return tracks[first + i].group == tracks[first].group; };
    clusters[place] = {.first = first, .count = partitionPoint(tracks.size() - first, inRun)};
  });
}

PIXRECO_INLINE void finalFit(const Cluster& cluster, std::uint32_t group, const VertexOptions& options,
                             Candidate& candidate) {
  const VertexFit fit = fitGroup(cluster, group, options.finalMaxChi2);
  const double sumPt2 = cluster.sum(group, [](const VertexTrack& track) { return double{track.pt} * track.pt; });
  if (fit.nTracks == 0) return;
  cluster.warp.once([&] {
    candidate.vertex = {.z = static_cast<float>(fit.z),
                        .weight = static_cast<float>(fit.weight),
                        .chi2 = static_cast<float>(fit.chi2),
                        .ndof = static_cast<std::int32_t>(fit.nTracks) - 1,
                        .nTracks = fit.nTracks,
                        .sumPt2 = static_cast<float>(sumPt2)};
    // The tracks are sorted by row.
    std::uint32_t first = 0;
    while (cluster.tracks[first].group != group) ++first;
    candidate.lowestRow = cluster.tracks[first].row;
  });
}

/// Fills the candidates, and leaves each track in the group of its vertex.
PIXRECO_INLINE void fitClusters(const Team& team, std::span<VertexTrack> tracks, const EventArrays& arrays,
                                const VertexOptions& options) {
  team.forEach(tracks.size(), [&](std::uint32_t group) { arrays.candidates[group].vertex.nTracks = 0; });
  const std::uint32_t clusters = listClusters(team, tracks, arrays.clusters);
  team.forEachByWarp(clusters, [&](const Warp& warp, std::uint32_t i) {
    const std::uint32_t first = arrays.clusters[i].first;
    const Cluster cluster = {warp, tracks.subspan(first, arrays.clusters[i].count)};
    const bool split = fitAndSplit(cluster, first, options);
    finalFit(cluster, first, options, arrays.candidates[first]);
    if (split) finalFit(cluster, first + 1, options, arrays.candidates[first + 1]);
  });
}

/// Puts the groups that have tracks in the order of the output, and returns their number.
PIXRECO_INLINE std::uint32_t sortVertices(const Team& team, std::uint32_t groups, const EventArrays& arrays) {
  const std::span<Candidate> candidates = arrays.candidates;
  const auto places = [&](std::uint32_t group) { return candidates[group].vertex.nTracks > 0 ? 1U : 0U; };
  const std::uint32_t vertices = team.countAndFill(groups, places, [&](std::uint32_t group, std::uint32_t place) {
    if (places(group) == 1) arrays.order[place] = group;
  });
  team.sort(arrays.order.first(vertices), arrays.spareOrder, [&](std::uint32_t first, std::uint32_t second) {
    const Candidate& a = candidates[first];
    const Candidate& b = candidates[second];
    return a.vertex.sumPt2 != b.vertex.sumPt2 ? a.vertex.sumPt2 > b.vertex.sumPt2 : a.lowestRow < b.lowestRow;
  });
  team.forEach(vertices, [&](std::uint32_t row) { candidates[arrays.order[row]].outputRow = row; });
  return vertices;
}

PIXRECO_INLINE EventArrays shareOf(const EventArrays& all, BatchRows<const Tracks> tracks, std::uint32_t event) {
  return {.clustering = {.tracks = tracks.partOf(all.clustering.tracks, event),
                         .spare = tracks.partOf(all.clustering.spare, event),
                         .ranks = tracks.partOf(all.clustering.ranks, event)},
          .clusters = tracks.partOf(all.clusters, event),
          .candidates = tracks.partOf(all.candidates, event),
          .order = tracks.partOf(all.order, event),
          .spareOrder = tracks.partOf(all.spareOrder, event)};
}

/// `linkedTracks` has a row for each track already.
template <class Workspace>
void findVertices(Workspace& work, VertexOptions options, BatchRows<const Tracks> allTracks,
                  typename Workspace::template Target<Vertices> output, BatchRows<Tracks> linkedTracks) {
  const std::uint32_t capacity = allTracks.capacity();
  const EventArrays all = {.clustering = {.tracks = work.template array<VertexTrack>(capacity),
                                          .spare = work.template array<VertexTrack>(capacity),
                                          .ranks = work.template array<Rank>(capacity)},
                           .clusters = work.template array<TrackRange>(capacity),
                           .candidates = work.template array<Candidate>(capacity),
                           .order = work.template array<std::uint32_t>(capacity),
                           .spareOrder = work.template array<std::uint32_t>(capacity)};
  const std::span<std::uint32_t> verticesOfEvent = work.zeros(work.events());

  forEachEvent(work, [=] PIXRECO_HOST_DEVICE(Team & team, std::uint32_t event) {
    const EventArrays arrays = shareOf(all, allTracks, event);
    const View<const Tracks> input = allTracks[event];
    const std::span<VertexTrack> tracks = clusterTracks(team, input, arrays.clustering, options);
    fitClusters(team, tracks, arrays, options);
    const std::uint32_t vertices = sortVertices(team, tracks.size(), arrays);
    team.once([&] { verticesOfEvent[event] = vertices; });

    const View<Tracks> linked = linkedTracks[event];
    team.forEach(input.rows(), [&](std::uint32_t row) {
      linked.set(row, input[row]);
      linked.vertex(row) = noVertex;
    });
    team.forEach(tracks.size(), [&](std::uint32_t i) {
      if (tracks[i].group != noRow) linked.vertex(tracks[i].row) = arrays.candidates[tracks[i].group].outputRow;
    });
  });

  const BatchRows<Vertices> allVertices = layOut(work, output, verticesOfEvent);
  forEachEvent(work, [=] PIXRECO_HOST_DEVICE(const Team& team, std::uint32_t event) {
    const EventArrays arrays = shareOf(all, allTracks, event);
    const View<Vertices> vertices = allVertices[event];
    team.forEach(vertices.rows(),
                 [&](std::uint32_t row) { vertices.set(row, arrays.candidates[arrays.order[row]].vertex); });
  });
}

}  // namespace pixreco::detail::vertexing
