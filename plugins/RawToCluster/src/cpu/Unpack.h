#pragma once

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/DataFormats/Region.h>

#include "../Settings.h"

namespace pixreco::detail {

/// Checks the fragments, and decodes and calibrates their words. No digi has a cluster yet.
void unpack(const Phase1Settings& settings, View<const FedFragments> fragments, View<const FedBytes> bytes,
            std::optional<View<const Region>> region, TableBuilder<Digis> digis, TableBuilder<FedErrors> errors);

/// Makes a calibrated digi of each pixel. No digi has a cluster yet.
void calibrate(const Phase2Settings& settings, View<const Pixels> pixels, TableBuilder<Digis> digis,
               TableBuilder<FedErrors> errors);

}  // namespace pixreco::detail
