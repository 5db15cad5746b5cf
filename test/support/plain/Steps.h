// The steps of the plain reconstruction. Each follows the section of docs/algorithms.md that has its name.
#pragma once

#include <span>

#include "../PlainReconstruction.h"

namespace pixreco::test::plain {

/// These are written out, and not taken from the library, so that a change there fails the tests.
constexpr std::uint16_t removedModule = 65534;
constexpr std::int32_t noCluster = -9999;

/// Appends a digi for each word of the fragment's payload, and an error for each fault.
void unpackFragment(Tables& out, const Detector& detector, const PlainOptions& options, std::uint32_t fed,
                    std::span<const std::uint8_t> bytes);

/// Append the pixel as a digi with its charge.
void calibratePhase1(Tables& out, const Gains& gains, const PlainOptions& options, const Pixels::Row& pixel,
                     std::uint32_t detId);
void calibratePhase2(Tables& out, const PlainOptions& options, const Pixels::Row& pixel, std::uint32_t detId);

/// Makes the clusters and hits of all digis, and fills in the counts.
void makeClusters(Tables& out, const Geometry& geometry, const PlainOptions& options);

/// Appends the cluster that has these pixels, and its hit.
void addClusterAndHit(Tables& out, const Geometry& geometry, const std::vector<Digis::Row>& pixels);

void makeAzimuthIndex(Tables& out, const Geometry& geometry);

}  // namespace pixreco::test::plain
