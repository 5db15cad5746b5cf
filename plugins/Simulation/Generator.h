// The first step of the simulation: collisions make particles.
#pragma once

#include <optional>
#include <vector>

#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/framework/Module.h>

#include "Helix.h"
#include "Random.h"

namespace pixreco::simulation {

/// A charged particle as it leaves its collision.
struct Particle {
  double pt;  ///< In GeV.
  double eta;
  double phi;
  std::int8_t charge;
  std::uint32_t collision;
};

struct BunchCrossing {
  std::vector<Vector> collisions;  ///< In the detector's frame.
  std::vector<Particle> particles;
};

/// As a member of a source, this gives it the parameters of the luminous region and of what the collisions make.
class Generator {
 public:
  Generator(Module* owner, double usualPileUp, double usualDensity);

  /// Throws a ConfigurationError if a parameter is wrong.
  void check() const;

  /// The gun's particles come first, then those of the jets, and then the soft ones of each collision in turn.
  BunchCrossing generate(Random& random, const BeamSpot& beamSpot) const;

  /// The mean number of particles in an event.
  double expectedParticles() const;

 private:
  /// One value, or the lowest and the highest.
  using Range = Parameter<std::vector<double>>;

  Vector drawCollision(Random& random, const BeamSpot& beamSpot) const;
  Particle drawGunParticle(Random& random) const;
  void addJet(Random& random, std::vector<Particle>& particles) const;

  Parameter<double> pileUp_, density_;
  Parameter<std::optional<double>> beamX_, beamY_, beamZ_;
  Parameter<double> beamSlopeX_, beamSlopeY_, beamWidth_, beamLength_;
  Parameter<std::uint32_t> gunParticles_;
  Range gunPt_, gunEta_, gunPhi_;
  Parameter<int> gunCharge_;
  Parameter<std::uint32_t> jets_;
  Range jetPt_, jetEta_;
};

}  // namespace pixreco::simulation
