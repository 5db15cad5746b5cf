// The tracking by brute force, with ordinary containers and no search structure, to compare the fast code with.
#pragma once

#include "RunFinders.h"

namespace pixreco::test {

struct PlainTracks {
  std::vector<std::uint32_t> doubletsOfPair;
  std::uint32_t doublets = 0;
  std::uint32_t connectionsTested = 0;
  std::uint32_t connectionsAligned = 0;
  std::uint32_t connections = 0;
  std::uint32_t connectedCells = 0;
  std::uint32_t fishboneKilled = 0;
  std::uint32_t tuples = 0;
  std::uint32_t lostCells = 0;
  std::uint32_t lostHits = 0;
  std::vector<HitChain> kept;
};

/// It shares only the fit with the fast code, since a last bit of `tip` can decide which duplicate stays.
PlainTracks plainTracks(const HitList& hits, const TrackOptions& options, const Geometry& geometry = toyGeometry());

FoundVertices plainVertices(const std::vector<Tracks::Row>& tracks);

}  // namespace pixreco::test
