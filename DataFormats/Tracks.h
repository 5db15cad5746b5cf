#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// The values of a track's `quality`. Only loose tracks are stored.
struct TrackQuality {
  static constexpr std::uint8_t bad = 0;
  static constexpr std::uint8_t duplicate = 1;
  static constexpr std::uint8_t loose = 2;
};

/// The value of a track's `vertex` if it has none.
constexpr std::int32_t noVertex = -1;

/// In the lexicographic order of their lists of hits. A track's closest point to the beam is at
/// (tip sin phi, -tip cos phi, zip). The six elements of the covariance that have no column are 0.
PIXRECO_TABLE(Tracks,
              (std::uint8_t, quality, "", "2, which is loose"),
              (std::uint8_t, nHits, "", "Number of hits, fitted or not"),
              (std::uint32_t, firstHit, "", "Its first row in the event's track hits"),
              (std::int8_t, charge, "e", "+1 or -1"),
              (std::int32_t, vertex, "", "Its row in the event's vertices, or -1"),
              (float, pt, "GeV", "Transverse momentum"),
              (float, eta, "", "Pseudorapidity"),
              (float, phi, "rad", "Direction at the closest point to the beam"),
              (float, tip, "cm", "Signed distance of that point from the beam; minus CMSSW's dxy"),
              (float, qOverPt, "1/GeV", "Charge over transverse momentum"),
              (float, cotTheta, "", "Slope dz/ds"),
              (float, zip, "cm", "z of the closest point, from the beam spot"),
              (float, chi2, "", "Of the fit, for each degree of freedom"),
              (float, covPhiPhi, "rad^2", "Variance of phi"),
              (float, covPhiTip, "rad cm", "Covariance of phi and tip"),
              (float, covPhiQOverPt, "rad/GeV", "Covariance of phi and qOverPt"),
              (float, covTipTip, "cm^2", "Variance of tip"),
              (float, covTipQOverPt, "cm/GeV", "Covariance of tip and qOverPt"),
              (float, covQOverPtQOverPt, "1/GeV^2", "Variance of qOverPt"),
              (float, covCotThetaCotTheta, "", "Variance of cotTheta"),
              (float, covCotThetaZip, "cm", "Covariance of cotTheta and zip"),
              (float, covZipZip, "cm^2", "Variance of zip"));

/// Track by track, from the inside out.
PIXRECO_TABLE(TrackHits, (std::uint32_t, hit, "", "Row of the hit in its event"));

/// One row for every event.
PIXRECO_TABLE(TrackCounts, (std::uint32_t, nTuples, "", "Chains of hits found, duplicates and bad ones included"));

}  // namespace pixreco
