#pragma once

#include <map>

#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/framework/Parameter.h>

namespace pixreco {

/// Some Phase-1 modules, by the fields of their detector ids: layer, ladder and module, or disk, blade, side and
/// panel. A field that is left out may have any value.
struct DetectorPart {
  static DetectorPart read(const Setting& setting);
  std::string text() const;

  bool contains(DetId id) const;

  std::map<std::string, std::vector<std::uint32_t>> fields;
};

/// The outer modules of the two inner barrel layers, where clusters are longest.
std::vector<DetectorPart> defaultMorphingRegion();

/// The cabled modules of the listed parts. A part that has none is an error in the parameter.
ModuleSet modulesIn(const Parameter<std::vector<DetectorPart>>& parts, const Cabling& cabling);

}  // namespace pixreco
