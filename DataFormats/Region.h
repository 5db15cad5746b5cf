#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// Directions from the beam spot, such as those of a trigger's candidates.
PIXRECO_TABLE(Directions,
              (float, phi, "rad", "Azimuth"),
              (float, eta, "", "Pseudorapidity"));

/// The modules to unpack.
PIXRECO_TABLE(Region, (std::uint16_t, module, "", "Module index"));

}  // namespace pixreco
