// Reads hits and tracks back from the tables that a job has stored.
#pragma once

#include "RunFinders.h"
#include "support/Harness.h"

namespace pixreco::test {

inline HitList storedHits(const Csv& table, double event) {
  HitList hits;
  for (std::size_t row = 0; row < table.at("event").size(); ++row) {
    if (table.at("event")[row] != event) continue;
    const auto real = [&](const char* column) { return static_cast<float>(table.at(column)[row]); };
    hits.push_back({.detectorIndex = static_cast<std::uint16_t>(real("detectorIndex")),
                    .clusterSizeY = static_cast<std::int16_t>(real("clusterSizeY")),
                    .iphi = static_cast<std::int16_t>(real("iphi")),
                    .xerrLocal = real("xerrLocal"),
                    .yerrLocal = real("yerrLocal"),
                    .xGlobal = real("xGlobal"),
                    .yGlobal = real("yGlobal"),
                    .zGlobal = real("zGlobal"),
                    .rGlobal = real("rGlobal")});
  }
  return hits;
}

inline std::vector<HitChain> storedChains(const JobResult& job, double event) {
  const Csv tracks = job.table("tracks");
  const Csv trackHits = job.table("trackHits");
  HitChain hits;
  for (std::size_t row = 0; row < trackHits.at("event").size(); ++row) {
    if (trackHits.at("event")[row] == event) hits.push_back(trackHits.at("hit")[row]);
  }
  std::vector<HitChain> chains;
  for (std::size_t row = 0; row < tracks.at("event").size(); ++row) {
    if (tracks.at("event")[row] != event) continue;
    const auto first = hits.begin() + static_cast<std::ptrdiff_t>(tracks.at("firstHit")[row]);
    chains.emplace_back(first, first + static_cast<std::ptrdiff_t>(tracks.at("nHits")[row]));
  }
  return chains;
}

}  // namespace pixreco::test
