#pragma once

#include <string>

#include "ChipVerdicts.h"

namespace pixreco::monitoring {

/// A figure for each layer, with each chip in the colour of its digis an event, and a ring around the bad ones.
std::string chipMaps(const Geometry& geometry, const ChipVerdicts& verdicts, std::uint64_t events);

}  // namespace pixreco::monitoring
