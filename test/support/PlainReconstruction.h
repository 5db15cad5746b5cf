// The reconstruction of docs/algorithms.md, written as plainly as possible and sharing no arithmetic with the real
// one but the azimuth's polynomial, which has a test of its own.
#pragma once

#include <set>

#include "Reconstruct.h"

namespace pixreco::test {

struct PlainOptions {
  ClusterOptions forLibrary() const;

  SiPixelClusterThresholds thresholds = {};
  bool removeDuplicates = true;
  bool useQuality = true;
  std::set<std::uint16_t> morphing = {};
  std::set<std::tuple<int, int, int>> noisy = {};  ///< module, row, column
  std::optional<std::set<std::uint16_t>> region = {};
  // The library does not take these; only the modules do.
  int rowDistance = 1;
  int columnDistance = 1;
  int pixelThreshold = 0;
  int seedThreshold = 0;
};

Tables plainReconstruction(const Detector& detector, const RawEvent& event, const PlainOptions& options = {});
Tables plainReconstruction(const Geometry& geometry, const std::vector<Pixels::Row>& pixels,
                           const PlainOptions& options);

}  // namespace pixreco::test
