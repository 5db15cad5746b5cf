// The conditions files of a pixeltrack-standalone data set; docs/formats.md has their layouts. A reader throws
// std::runtime_error, naming the file, the place and the cause, unless all of the file is in order.
#pragma once

#include <filesystem>

#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::standalone {

Cabling readCabling(const std::filesystem::path& cablingMap, const std::filesystem::path& fedIds);
Gains readGains(const std::filesystem::path& gain);
Geometry readGeometry(const std::filesystem::path& cpefast);
BeamSpot readBeamSpot(const std::filesystem::path& beamspot);

constexpr std::array<const char*, 5> fileNames = {"cablingMap.bin", "fedIds.bin", "gain.bin", "cpefast.bin",
                                                  "beamspot.bin"};

/// The contents of those files, in that order.
std::array<std::vector<std::byte>, fileNames.size()> encode(const Cabling& cabling, const Gains& gains,
                                                            const Geometry& geometry, const BeamSpot& beamSpot);

}  // namespace pixreco::standalone
