// Runs the library on one event, on either back end, and compares tables.
#pragma once

#include <functional>
#include <map>

#include <pixreco/DataFormats/table/AnyTable.h>
#include <pixreco/RawToCluster/SiPixelRawToClusterCPU.h>
#include <pixreco/RecHits/PixelRecHitCPU.h>

namespace pixreco::test {

struct Detector {
  Cabling cabling;
  Gains gains;
  Geometry geometry;
};
const Detector& idealDetector();

/// Modules in a row along z, each of rows x columns, spread over 20 layers.
Geometry telescope(const std::vector<std::pair<std::uint32_t, std::uint32_t>>& sizes);

/// 64-bit words by FED id.
using Feds = std::map<std::uint32_t, std::vector<std::uint64_t>>;
std::vector<std::uint64_t> fragmentOf(std::uint32_t fed, const std::vector<std::uint32_t>& words);
Feds pack(const Cabling& cabling, const std::vector<Pixels::Row>& pixels);
RawEvent rawEventOf(const Feds& feds);
/// As an event of a raw.bin.
std::string bytesOf(const Feds& feds);

constexpr BeamSpot testBeamSpot{0.1F, -0.05F, 0.7F};

struct Tables : SiPixelRawToClusterCPU::Results, PixelRecHitCPU::Results {};

Tables reconstruct(const std::string& backend, const Detector& detector, const RawEvent& event,
                   const SiPixelClusterThresholds& thresholds = {}, const ClusterOptions& options = {});
Tables reconstruct(const std::string& backend, const Geometry& geometry, const std::vector<Pixels::Row>& pixels,
                   const SiPixelClusterThresholds& thresholds = SiPixelClusterThresholds::phase2(),
                   const ClusterOptions& options = {});

/// Calls `check` once for the GPU, or once for each instruction set that this CPU has.
void forEachVectorTarget(const std::string& backend, const std::function<void(const char* name)>& check);

/// The first difference in any bit; empty if there is none.
std::string difference(const AnyTable& got, const AnyTable& want);
std::string difference(const Tables& got, const Tables& want);

template <class T>
std::string difference(const HostTable<T>& got, const HostTable<T>& want) {
  return difference(AnyTable(T::info, got.view().extent_), AnyTable(T::info, want.view().extent_));
}

}  // namespace pixreco::test
