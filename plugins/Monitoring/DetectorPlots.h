#pragma once

#include <string>
#include <vector>

#include "Sums.h"

namespace pixreco::monitoring {

/// "Barrel layer 2", "Disk 1 at +z", and so on, by layer index.
std::vector<std::string> layerNames(const Geometry& geometry);

/// A figure for each layer, with each module in the colour of its digis an event.
std::string occupancyMaps(const Geometry& geometry, const Sums& sums);

/// A figure for each of the display's modules, with each cluster in a colour of its own.
std::string moduleDisplays(const Geometry& geometry, const Display& display);

}  // namespace pixreco::monitoring
