#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// Where simulated particles cross the middle of a sensor, by module.
PIXRECO_TABLE(SimHits,
              (std::uint16_t, detectorIndex, "", "Module index"),
              (std::uint32_t, particle, "", "Number of the particle in its event"),
              (float, pt, "GeV", "Its transverse momentum"),
              (float, charge, "e", "Charge set free in the sensor"),
              (float, xLocal, "cm", "Position in the module, along the rows"),
              (float, yLocal, "cm", "Position in the module, along the columns"));

}  // namespace pixreco
