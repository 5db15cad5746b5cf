// Fits the tracks of one cluster, and splits them if they are two vertices. A warp does a cluster. Its sums are in
// double precision and in a fixed order, so that no result depends on timing.
#pragma once

#include "Clustering.h"

namespace pixreco::detail::vertexing {

/// The tracks of a cluster, and the warp that works on them.
struct Cluster {
  Warp warp;
  std::span<VertexTrack> tracks;

  /// The sum of value(track) over the tracks of a group.
  template <class Value>
  PIXRECO_INLINE double sum(std::uint32_t group, Value value) const {
    return warp.sum(tracks.size(), [&](std::uint32_t i) { return tracks[i].group == group ? value(tracks[i]) : 0.0; });
  }

  PIXRECO_INLINE std::uint32_t size(std::uint32_t group) const {
    return warp.count(tracks.size(), [&](std::uint32_t i) { return tracks[i].group == group; });
  }

  /// Moves each track that has not been left out to the group groupOf(track). Returns how many have changed.
  template <class GroupOf>
  PIXRECO_INLINE std::uint32_t regroup(GroupOf groupOf) const {
    return warp.count(tracks.size(), [&](std::uint32_t i) {
      const std::uint32_t before = tracks[i].group;
      if (before != noRow) tracks[i].group = groupOf(tracks[i]);
      return tracks[i].group != before;
    });
  }
};

struct WeightedMean {
  double z;
  double weight;  ///< It is 0 if there are no tracks.
};

PIXRECO_INLINE WeightedMean meanOf(const Cluster& cluster, std::uint32_t group) {
  const double weight = cluster.sum(group, [](const VertexTrack& track) { return track.weight(); });
  const double moment = cluster.sum(group, [](const VertexTrack& track) { return track.weight() * track.z; });
  return {.z = weight > 0 ? moment / weight : 0, .weight = weight};
}

struct VertexFit {
  double z;
  double weight;
  double chi2;
  std::uint32_t nTracks;
};

/// Fits the tracks of a group. Those whose chi2 is then above the limit are left out, but z is not fitted again.
PIXRECO_INLINE VertexFit fitGroup(const Cluster& cluster, std::uint32_t group, double maxChi2) {
  const WeightedMean mean = meanOf(cluster, group);
  const auto chi2Of = [&](const VertexTrack& track) {
    return track.weight() * (track.z - mean.z) * (track.z - mean.z);
  };
  cluster.regroup(
      [&](const VertexTrack& track) { return track.group == group && chi2Of(track) > maxChi2 ? noRow : track.group; });

  VertexFit fit = {
      .z = mean.z, .weight = mean.weight, .chi2 = cluster.sum(group, chi2Of), .nTracks = cluster.size(group)};
  // The error is scaled to the spread that the tracks really have.
  if (fit.nTracks > 1 && fit.chi2 > 0) fit.weight = fit.weight * (fit.nTracks - 1) / fit.chi2;
  return fit;
}

PIXRECO_INLINE bool mayBeTwo(const VertexFit& fit, const VertexOptions& options) {
  if (fit.nTracks <= options.splitMinNdof) return false;
  return fit.chi2 >= static_cast<double>(options.splitMinChi2) * (fit.nTracks - 1);
}

/// Divides the tracks between the groups `low` and `high`: first at z, and then by giving each to the closer mean,
/// until none moves. Returns whether the two are far enough apart to be two vertices.
PIXRECO_INLINE bool divide(const Cluster& cluster, std::uint32_t low, std::uint32_t high, double z,
                           const VertexOptions& options) {
  cluster.regroup([&](const VertexTrack& track) { return track.z < z ? low : high; });
  bool apart = false;
  for (std::uint32_t round = 0; round < options.splitRounds; ++round) {
    const WeightedMean lowMean = meanOf(cluster, low);
    const WeightedMean highMean = meanOf(cluster, high);
    if (lowMean.weight == 0 || highMean.weight == 0) return false;

    const double distance = highMean.z - lowMean.z;
    apart = distance * distance >= options.splitMinSeparation * (1 / lowMean.weight + 1 / highMean.weight);
    const std::uint32_t moved = cluster.regroup([&](const VertexTrack& track) {
      return __builtin_fabs(track.z - lowMean.z) < __builtin_fabs(track.z - highMean.z) ? low : high;
    });
    if (moved == 0) break;
  }
  return apart;
}

/// Fits a cluster, and returns whether it has split it. Its tracks end in the group `first`, in the next or in none.
PIXRECO_INLINE bool fitAndSplit(const Cluster& cluster, std::uint32_t first, const VertexOptions& options) {
  const auto allInFirst = [&](const VertexTrack&) { return first; };
  cluster.regroup(allInFirst);
  const VertexFit fit = fitGroup(cluster, first, options.firstMaxChi2);
  if (!mayBeTwo(fit, options)) return false;

  const bool twoVertices = divide(cluster, first, first + 1, fit.z, options);
  if (!twoVertices) cluster.regroup(allInFirst);
  return twoVertices;
}

}  // namespace pixreco::detail::vertexing
