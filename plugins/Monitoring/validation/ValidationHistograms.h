#pragma once

#include <array>
#include <cmath>
#include <deque>
#include <string>

#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Histogram.h>

#include "LinkInputs.h"

namespace pixreco::monitoring {

/// A fitted parameter, of tracks or of vertices.
struct FittedParameter {
  const char* name;
  const char* unit;      ///< Of its resolution.
  double unitsPerValue;  ///< What turns a residual into that unit.
};

/// What the rates and the resolutions are given against.
struct Variable {
  const char* name;  ///< As a part of the names of histograms.
  Axis axis;
  bool logarithmic = false;
};

/// What has become of a particle. Every particle has the first of these that applies.
enum class Fate : std::uint32_t { Found, TooFewLayers, TooFewHits, LostInTracking };

/// As a member of an analyser, this gives it the histograms that judge a reconstruction against the truth. They are
/// left out of the job unless the links are connected.
class ValidationHistograms {
 public:
  /// A particle is central up to this pseudorapidity.
  static constexpr double centralEta = 1;
  /// A particle with fewer layers cannot give a quadruplet, and a collision with fewer tracks cannot give a vertex.
  static constexpr std::uint32_t layersNeeded = 4, tracksNeeded = 2;

  /// Each is a profile of values that are 0 or 1, so its mean is the rate.
  struct Rates {
    Rates(const ValidationHistograms& all, const std::string& object, const Variable& against);

    const Variable& variable;
    Profile efficiency, fakes, duplicates;
  };

  /// The size of a residual is kept as its logarithm, so that one axis serves sizes that differ a thousandfold.
  struct Errors {
    Errors(const ValidationHistograms& all, FittedParameter ofParameter, const Variable& first, const Variable& second);

    FittedParameter parameter;
    std::array<const Variable*, 2> variables;
    Histogram1D pull, size;
    std::array<Histogram2D, 2> sizeAgainst;
  };

  ValidationHistograms(Analyzer* owner, const LinkInputs& links);

  /// The links must be connected.
  void fill(const Event& event) const;

 private:
  void fillParticles(const Event& event, double pileUp) const;
  void fillTracks(const Event& event, double pileUp) const;
  void fillVertices(const Event& event, double pileUp) const;
  detail::GivenOrDerived<Axis> ifConnected(Axis axis) const;
  detail::GivenOrDerived<Axis> layerAxis() const;
  bool passesPt(const ParticleLinks::Row& particle) const { return particle.pt > *minPt; }
  bool passesEta(const ParticleLinks::Row& particle) const { return std::abs(particle.eta) < *maxEta; }

  Analyzer* owner_;
  const LinkInputs& links_;

 public:
  Parameter<double> minPt, maxEta;
  Condition<Geometry> geometry;

  Rates tracksByPt, tracksByEta, tracksByPileUp;
  Rates verticesByTracks, verticesByPileUp;
  Histogram1D fatesOfSelected, fatesOfCentral;
  std::deque<Errors> trackErrors;          ///< Against pt and eta. They are in the order of the columns of TrackLinks.
  Errors vertexErrors;                     ///< Against the number of tracks and the pile-up.
  Histogram2D hitResidualX, hitResidualY;  ///< By layer, in um.
};

}  // namespace pixreco::monitoring
