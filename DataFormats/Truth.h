// What a simulation knows of an event. Positions count from the beam spot, as those of hits and tracks do.
#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// The first is the collision that every event has, and the rest are the pile-up.
PIXRECO_TABLE(Collisions,
              (float, x, "cm", "x from the beam spot"),
              (float, y, "cm", "y from the beam spot"),
              (float, z, "cm", "z from the beam spot"));

/// The charged particles as they leave their collisions, whether or not they reach a sensor.
PIXRECO_TABLE(Particles,
              (float, pt, "GeV", "Transverse momentum"),
              (float, eta, "", "Pseudorapidity"),
              (float, phi, "rad", "Azimuth of the momentum"),
              (std::int8_t, charge, "e", "+1 or -1"),
              (float, z, "cm", "z of its origin, from the beam spot"),
              (std::uint32_t, collision, "", "Its row in the event's collisions"));

/// Where particles cross the middle of a sensor, by module and then by particle. The rows are those of SimHits.
PIXRECO_TABLE(Crossings,
              (std::uint16_t, detectorIndex, "", "Module index"),
              (std::uint32_t, particle, "", "Its row in the event's particles"),
              (float, charge, "e", "Charge set free in the sensor"),
              (float, xLocal, "cm", "Position in the module, along the rows"),
              (float, yLocal, "cm", "Position in the module, along the columns"),
              (float, cotAlpha, "", "Slope dx/dz of the path in the module's frame"),
              (float, cotBeta, "", "Slope dy/dz of the path in the module's frame"));

}  // namespace pixreco
