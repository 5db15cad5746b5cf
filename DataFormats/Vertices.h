#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// By falling sumPt2, so the first is the hardest collision. Of equal ones, that with the lowest track row is first.
PIXRECO_TABLE(Vertices,
              (float, z, "cm", "Position along the beam, from the beam spot"),
              (float, weight, "1/cm^2", "Inverse of the variance of z"),
              (float, chi2, "", "Of the fit; not divided by ndof"),
              (std::int32_t, ndof, "", "Degrees of freedom: nTracks - 1"),
              (std::uint32_t, nTracks, "", "Number of tracks"),
              (float, sumPt2, "GeV^2", "Sum of the squares of its tracks' pt"));

}  // namespace pixreco
