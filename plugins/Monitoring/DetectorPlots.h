#pragma once

#include <string>
#include <vector>

#include "Outliers.h"

namespace pixreco::monitoring {

// What the maps show in place of a rate, or around it.
constexpr const char* maskedColour = "#b4bac4";
constexpr const char* silentColour = "#fff";
constexpr const char* deadColour = "#000";
constexpr const char* hotColour = "#d11a2a";
constexpr const char* mapLegend =
    "Dead is black, hot is red, and masked is grey. White has had no digi, perhaps by chance.";

/// "Barrel layer 2", "Disk 1 at +z", and so on, by layer index.
std::vector<std::string> layerNames(const Geometry& geometry);

/// It is empty unless the module is one of Phase-1.
std::string onlineNameOf(const Geometry& geometry, std::uint32_t module);

/// A figure for each layer, with each module in the colour of its digis an event.
std::string occupancyMaps(const Geometry& geometry, const Sums& sums, const Outliers& outliers);

/// A figure for each of the display's modules, with each cluster in a colour of its own.
std::string moduleDisplays(const Geometry& geometry, const Display& display);

}  // namespace pixreco::monitoring
