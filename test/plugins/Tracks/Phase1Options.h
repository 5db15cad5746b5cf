// The Phase-1 pairs and cuts, written down apart from the configurations so that a test can compare the two.
#pragma once

#include <pixreco/Tracks/TrackOptions.h>

namespace pixreco::test {

enum class TrackMode { Quadruplets, Triplets };

inline TrackOptions phase1Options(TrackMode mode) {
  struct Pair {
    std::uint32_t inner, outer, window;
    float lowZ, highZ, maxDr;
  };
  const Pair table[] = {
      {0, 1, 522, -20, 20, 20}, {0, 4, 730, 0, 30, 9},    {0, 7, 730, -30, 0, 9},   {1, 2, 522, -22, 22, 20},
      {1, 4, 626, 10, 30, 7},   {1, 7, 626, -30, -10, 7}, {4, 5, 522, -70, 70, 5},  {7, 8, 522, -70, 70, 5},
      {2, 3, 626, -22, 22, 20}, {2, 4, 626, 15, 30, 6},   {2, 7, 626, -30, -15, 6}, {5, 6, 522, -70, 70, 5},
      {8, 9, 522, -70, 70, 5},  {0, 2, 522, -20, 20, 20}, {1, 3, 522, -22, 22, 20}, {0, 5, 522, 0, 30, 9},
      {0, 8, 522, -30, 0, 9},   {4, 6, 522, -70, 70, 9},  {7, 9, 522, -70, 70, 9}};
  const bool triplets = mode == TrackMode::Triplets;

  TrackOptions options;
  options.minHits = triplets ? 3 : 4;
  for (std::uint32_t i = 0; i < (triplets ? 19U : 13U); ++i) {
    options.pairs.push_back({.name = std::to_string(i),
                             .inner = table[i].inner,
                             .outer = table[i].outer,
                             .start = triplets ? i < 8 || i > 12 : i < 3,
                             .window = table[i].window,
                             .maxDr = table[i].maxDr,
                             .innerZ = {table[i].lowZ, table[i].highZ}});
  }
  options.maxSizeDifference = {28, 20, 20, 20, 20, 20, 20, 20, 20, 20};
  options.minSize = {36, 28, 0, 0, 0, 0, 0, 0, 0, 0};
  options.maxKink = {0.002F, 0.002F, 0.002F, 0.002F, 0.003F, 0.003F, 0.003F, 0.003F, 0.003F, 0.003F};
  options.maxDca = {0.15F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F};
  options.innerLadders = InnerLadders{.modulesPerLadder = 8, .first = 1};
  return options;
}

}  // namespace pixreco::test
