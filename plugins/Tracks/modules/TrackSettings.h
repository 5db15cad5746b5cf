// The parameters of PixelTracks that are maps, and how they are read from YAML.
#pragma once

#include <pixreco/Tracks/TrackOptions.h>
#include <pixreco/framework/Setting.h>

namespace pixreco {

/// The pairs are a map by name, so that a configuration can add or change one of those that it includes.
struct PairsSetting {
  std::vector<LayerPair> pairs;

  static PairsSetting read(const Setting& setting);
  std::string text() const;
};

struct InnerLaddersSetting {
  InnerLadders ladders;

  static InnerLaddersSetting read(const Setting& setting);
  std::string text() const;
};

}  // namespace pixreco
