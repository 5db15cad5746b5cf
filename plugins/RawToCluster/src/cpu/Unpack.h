// The three ways in which the CPU makes calibrated digis. None of the digis has a cluster yet.
#pragma once

#include <optional>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/DataFormats/Region.h>

#include "../Settings.h"

namespace pixreco::detail {

/// Checks the fragments, and decodes and calibrates their words. Without a region it unpacks all modules. Throws
/// std::invalid_argument if the table of fragments is invalid.
void unpack(const Phase1Settings& settings, View<const FedFragments> fragments, View<const FedBytes> bytes,
            std::optional<View<const Region>> region, TableBuilder<Digis> digis, TableBuilder<FedErrors> errors);

/// Makes a digi of each pixel. A pixel that the geometry lacks becomes an error.
void calibrate(const Phase2Settings& settings, View<const Pixels> pixels, TableBuilder<Digis> digis,
               TableBuilder<FedErrors> errors);

/// Copies the digis of an earlier job. Throws std::invalid_argument if one of them is invalid.
void restore(const ReclusterSettings& settings, View<const Digis> stored, TableBuilder<Digis> digis);

}  // namespace pixreco::detail
