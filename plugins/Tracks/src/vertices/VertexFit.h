// Fits the tracks of one cluster, and splits them if they are two vertices. One thread does a cluster, and sums in
// double precision by rising track row, so that no result depends on timing.
#pragma once

#include "Clustering.h"

namespace pixreco::detail::vertexing {

/// The weighted mean of some tracks' z.
struct WeightedMean {
  double weight = 0;
  double weightedSum = 0;

  PIXRECO_INLINE void add(const VertexTrack& track) {
    const double trackWeight = 1.0 / track.variance;
    weight += trackWeight;
    weightedSum += trackWeight * track.z;
  }
  PIXRECO_INLINE bool isEmpty() const { return weight == 0; }
  PIXRECO_INLINE double z() const { return weightedSum / weight; }
};

struct VertexFit {
  double z = 0;
  double weight = 0;
  double chi2 = 0;
  std::uint32_t nTracks = 0;
};

/// Fits the tracks of a group. Those whose chi2 is then above the limit leave the group, but z is not fitted again.
PIXRECO_INLINE VertexFit fitGroup(std::span<VertexTrack> tracks, std::uint32_t group, double maxChi2) {
  WeightedMean mean;
  for (const VertexTrack& track : tracks) {
    if (track.group == group) mean.add(track);
  }
  if (mean.isEmpty()) return {};

  VertexFit fit = {.z = mean.z(), .weight = mean.weight};
  for (VertexTrack& track : tracks) {
    if (track.group != group) continue;
    const double residual = track.z - fit.z;
    const double chi2 = residual * residual / track.variance;
    if (chi2 > maxChi2) {
      track.group = noRow;
    } else {
      fit.chi2 += chi2;
      ++fit.nTracks;
    }
  }
  // The error is scaled to the spread that the tracks really have.
  if (fit.nTracks > 1 && fit.chi2 > 0) fit.weight = fit.weight * (fit.nTracks - 1) / fit.chi2;
  return fit;
}

PIXRECO_INLINE bool mayBeTwo(const VertexFit& fit, const VertexOptions& options) {
  if (fit.nTracks <= options.splitMinNdof) return false;
  return fit.chi2 >= static_cast<double>(options.splitMinChi2) * (fit.nTracks - 1);
}

/// Gives each track that is in a group to the low or the high one. Returns whether any has changed sides.
template <class IsLow>
PIXRECO_INLINE bool chooseSides(std::span<VertexTrack> tracks, std::uint32_t low, std::uint32_t high, IsLow isLow) {
  bool moved = false;
  for (VertexTrack& track : tracks) {
    if (track.group == noRow) continue;
    const std::uint32_t side = isLow(track.z) ? low : high;
    moved |= side != track.group;
    track.group = side;
  }
  return moved;
}

/// Divides the tracks between the groups `low` and `high`, by giving each to the closer mean until none moves.
/// Returns whether the two are far enough apart to be two vertices.
PIXRECO_INLINE bool divide(std::span<VertexTrack> tracks, std::uint32_t low, std::uint32_t high, double z,
                           const VertexOptions& options) {
  chooseSides(tracks, low, high, [&](double trackZ) { return trackZ < z; });
  bool apart = false;
  bool moved = true;
  for (std::uint32_t round = 0; moved && round < options.splitRounds; ++round) {
    WeightedMean lowMean, highMean;
    for (const VertexTrack& track : tracks) {
      if (track.group == low) lowMean.add(track);
      if (track.group == high) highMean.add(track);
    }
    if (lowMean.isEmpty() || highMean.isEmpty()) return false;

    const double lowZ = lowMean.z();
    const double highZ = highMean.z();
    const double variance = 1 / lowMean.weight + 1 / highMean.weight;
    apart = (highZ - lowZ) * (highZ - lowZ) >= options.splitMinSeparation * variance;
    moved = chooseSides(tracks, low, high,
                        [&](double trackZ) { return __builtin_fabs(trackZ - lowZ) < __builtin_fabs(trackZ - highZ); });
  }
  return apart;
}

/// Fits a cluster and splits it if need be. Its tracks end in the group `first`, in the next group or in none.
PIXRECO_INLINE void fitAndSplit(std::span<VertexTrack> tracks, std::uint32_t first, const VertexOptions& options) {
  for (VertexTrack& track : tracks) track.group = first;
  const VertexFit fit = fitGroup(tracks, first, options.firstMaxChi2);
  if (!mayBeTwo(fit, options)) return;

  const std::uint32_t second = first + 1;
  const bool twoVertices = divide(tracks, first, second, fit.z, options);
  if (!twoVertices) chooseSides(tracks, first, second, [](double) { return true; });
}

}  // namespace pixreco::detail::vertexing
