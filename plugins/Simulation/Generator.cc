#include "Generator.h"

#include <numbers>

namespace pixreco::simulation {
namespace {

constexpr double maxEta = 4.2;
constexpr double lowestPt = 0.04;  // GeV

// A jet's charged particles: their mean number, their share of its momentum, and their momenta across its axis.
constexpr double particlesInJet = 15;
constexpr double chargedShareOfJet = 0.6;
constexpr double spreadAcrossJet = 0.4;  // GeV, in each of the two directions

std::int8_t drawCharge(Random& random) { return random.uniform() < 0.5 ? -1 : 1; }

/// Above its lowest value, pt is distributed as x / (1 + x)^7, with x = pt / ptScale. That is Hagedorn's shape, which
/// falls exponentially at first and then as a power. The ratio of two gamma numbers has it.
Particle drawSoftParticle(Random& random, std::uint32_t collision) {
  constexpr double ptScale = 0.8;  // GeV
  const double numerator = random.gamma(2);
  const double denominator = random.gamma(5);
  const double eta = random.uniform(-maxEta, maxEta);
  const double phi = random.azimuth();
  return {lowestPt + ptScale * numerator / denominator, eta, phi, drawCharge(random), collision};
}

double drawFlat(Random& random, const std::vector<double>& range) {
  return random.uniform(range.front(), range.back());
}

double drawFlatInLogarithm(Random& random, const std::vector<double>& range) {
  return range.front() * std::pow(range.back() / range.front(), random.uniform());
}

double withinHalfATurn(double angle) { return std::remainder(angle, 2 * std::numbers::pi); }

}  // namespace

Generator::Generator(Module* owner, double usualPileUp, double usualDensity)
    : pileUp_(owner, "pileUp", usualPileUp, "Mean number of collisions beside the first", between(0, 2000)),
      density_(owner, "density", usualDensity, "Charged particles for each collision and unit of pseudorapidity",
               between(0, 100)),
      beamX_(owner, "beamX", {}, "True x of the luminous region, in cm; by default the beam spot's", between(-2, 2)),
      beamY_(owner, "beamY", {}, "The same for y", between(-2, 2)),
      beamZ_(owner, "beamZ", {}, "The same for z", between(-100, 100)),
      beamSlopeX_(owner, "beamSlopeX", 0, "Slope dx/dz of the luminous region", between(-0.01, 0.01)),
      beamSlopeY_(owner, "beamSlopeY", 0, "Its slope dy/dz", between(-0.01, 0.01)),
      beamWidth_(owner, "beamWidth", 0.0015, "Its standard deviation in x and in y, in cm", between(0, 0.5)),
      beamLength_(owner, "beamLength", 4, "Its standard deviation in z, in cm", between(0, 50)),
      gunParticles_(owner, "gunParticles", 0, "Particles that a gun adds to the first collision", between(0, 100'000)),
      gunPt_(owner, "gunPt", {1, 100}, "Their pt in GeV: one value, or a range that is flat in the logarithm",
             between(0.01, 10'000)),
      gunEta_(owner, "gunEta", {-2.5, 2.5}, "Their pseudorapidity: one value, or a range", between(-6, 6)),
      gunPhi_(owner, "gunPhi", {-std::numbers::pi, std::numbers::pi}, "Their azimuth: one value, or a range",
              between(-7, 7)),
      gunCharge_(owner, "gunCharge", 0, "Their charge; 0 for both signs", between(-1, 1)),
      jets_(owner, "jets", 0, "Jets to add to the first collision", between(0, 1000)),
      jetPt_(owner, "jetPt", {100}, "Their pt in GeV: one value, or a range that is flat in the logarithm",
             between(1, 10'000)),
      jetEta_(owner, "jetEta", {-2.5, 2.5}, "Their pseudorapidity: one value, or a range", between(-6, 6)) {}

void Generator::check() const {
  for (const Range* parameter : {&gunPt_, &gunEta_, &gunPhi_, &jetPt_, &jetEta_}) {
    const std::vector<double>& range = **parameter;
    if (range.empty() || range.size() > 2 || range.front() > range.back())
      parameter->fail("expected one value, or [lowest, highest]");
  }
}

double Generator::expectedParticles() const {
  return (1 + *pileUp_) * 2 * maxEta * *density_ + *gunParticles_ + *jets_ * particlesInJet;
}

Vector Generator::drawCollision(Random& random, const BeamSpot& beamSpot) const {
  const double alongBeam = *beamLength_ * random.gauss();
  const double x = beamX_->value_or(beamSpot.x) + *beamSlopeX_ * alongBeam + *beamWidth_ * random.gauss();
  const double y = beamY_->value_or(beamSpot.y) + *beamSlopeY_ * alongBeam + *beamWidth_ * random.gauss();
  return {x, y, beamZ_->value_or(beamSpot.z) + alongBeam};
}

Particle Generator::drawGunParticle(Random& random) const {
  const double pt = drawFlatInLogarithm(random, *gunPt_);
  const double eta = drawFlat(random, *gunEta_);
  const double phi = withinHalfATurn(drawFlat(random, *gunPhi_));
  const std::int8_t charge = *gunCharge_ == 0 ? drawCharge(random) : static_cast<std::int8_t>(*gunCharge_);
  return {pt, eta, phi, charge, 0};
}

void Generator::addJet(Random& random, std::vector<Particle>& particles) const {
  const double jetPt = drawFlatInLogarithm(random, *jetPt_);
  const double jetEta = drawFlat(random, *jetEta_);
  const double jetPhi = random.azimuth();

  // The square of an exponential number gives a few particles most of the momentum.
  std::vector<double> weights(1 + random.poisson(particlesInJet - 1));
  double allWeights = 0;
  for (double& weight : weights) {
    weight = std::pow(random.exponential(), 2);
    allWeights += weight;
  }
  for (const double weight : weights) {
    const double pt = std::max(lowestPt, chargedShareOfJet * jetPt * weight / allWeights);
    const double eta = jetEta + std::atan2(spreadAcrossJet * random.gauss(), pt);
    const double phi = jetPhi + std::atan2(spreadAcrossJet * random.gauss(), pt);
    particles.push_back({pt, eta, withinHalfATurn(phi), drawCharge(random), 0});
  }
}

BunchCrossing Generator::generate(Random& random, const BeamSpot& beamSpot) const {
  BunchCrossing bunch;
  bunch.collisions.resize(1 + random.poisson(*pileUp_));
  for (Vector& collision : bunch.collisions) collision = drawCollision(random, beamSpot);

  for (std::uint32_t i = 0; i < *gunParticles_; ++i) bunch.particles.push_back(drawGunParticle(random));
  for (std::uint32_t i = 0; i < *jets_; ++i) addJet(random, bunch.particles);
  for (std::uint32_t collision = 0; collision < bunch.collisions.size(); ++collision) {
    const std::uint32_t count = random.poisson(2 * maxEta * *density_);
    for (std::uint32_t i = 0; i < count; ++i) bunch.particles.push_back(drawSoftParticle(random, collision));
  }
  return bunch;
}

}  // namespace pixreco::simulation
