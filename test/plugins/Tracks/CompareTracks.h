#pragma once

#include <algorithm>

#include "PlainTracking.h"
#include "support/Catch.h"

namespace pixreco::test {

/// Checks the track finder against a brute-force search, and returns what that search has counted.
inline PlainTracks checkAgainstBruteForce(const std::string& backend, const HitList& hits, TrackOptions options,
                                          const Geometry& geometry = toyGeometry()) {
  PlainTracks want = plainTracks(hits, options, geometry);
  // The limits show that the numbers of doublets and connections are exact: these pass, and one fewer fails.
  options.maxDoublets = std::max(want.doublets, 1U);
  options.maxConnections = std::max(want.connections, 1U);
  const FoundTracks found = findTracks(backend, hits, options, geometry);
  CHECK(found.tuples == want.tuples);
  CHECK(found.chains == want.kept);
  if (want.connections > 1) {
    --options.maxConnections;
    CHECK_FAILS(findTracks(backend, hits, options, geometry), "maxConnections");
    --options.maxDoublets;
    CHECK_FAILS(findTracks(backend, hits, options, geometry), "maxDoublets");
  }
  return want;
}

}  // namespace pixreco::test
