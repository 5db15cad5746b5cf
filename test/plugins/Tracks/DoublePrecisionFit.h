// The broken-line fit in double precision with Eigen, by inverting the whole normal matrix, and with angles in place
// of the library's unit vectors.
#pragma once

#include <array>

#include "ToyEvents.h"

namespace pixreco::test {

struct ReferenceFit {
  std::array<double, 5> parameters;  ///< They are phi, tip, qOverPt, cotTheta and zip.
  std::array<std::array<double, 5>, 5> covariance;
  double chi2;
};

ReferenceFit doublePrecisionFit(const HitList& hits, const Geometry& geometry);

}  // namespace pixreco::test
