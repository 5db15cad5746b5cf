#include "SimulatedSource.h"

#include <algorithm>
#include <functional>

namespace pixreco::simulation {
namespace {

/// A trigger sees particles up to this pseudorapidity.
constexpr double maxTriggerEta = 2.5;

void addLeadingParticles(std::vector<Particle> particles, std::size_t count, TableBuilder<Directions> directions) {
  const double maxCotTheta = std::sinh(maxTriggerEta);
  std::erase_if(particles, [&](const Particle& particle) { return std::abs(particle.cotTheta) > maxCotTheta; });
  std::ranges::sort(particles, std::greater(), &Particle::pt);
  particles.resize(std::min(particles.size(), count));
  for (const Particle& particle : particles) {
    const double eta = std::asinh(particle.cotTheta);
    directions.append({static_cast<float>(particle.phi), static_cast<float>(eta)});
  }
}

SimHits::Row truthOf(const Crossing& crossing, const Particle& particle, double charge) {
  return {.detectorIndex = static_cast<std::uint16_t>(crossing.module),
          .particle = crossing.particle,
          .pt = static_cast<float>(particle.pt),
          .charge = static_cast<float>(charge),
          .xLocal = static_cast<float>(crossing.x),
          .yLocal = static_cast<float>(crossing.y)};
}

}  // namespace

std::vector<Deposit> SimulatedSource::simulate(const Event& event, TableBuilder<SimHits> truth,
                                               TableBuilder<Directions> directions) const {
  Random random(*seed, event.id().event);
  std::vector<Particle> particles = collide(random, *pileUp, *density, event[beamSpot]);
  const std::vector<Crossing> crossings = event[tracker].crossings(particles);
  const Geometry& detector = event[geometry];

  std::vector<Deposit> deposits;
  std::vector<Deposit> pixels;
  for (std::size_t i = 0; i < crossings.size(); ++i) {
    const Crossing& crossing = crossings[i];
    const Sensor sensor(detector.modules()[crossing.module], detector.sensors());
    const double charge = sensor.ionise(crossing, random, deposits);
    truth.append(truthOf(crossing, particles[crossing.particle], charge));

    const bool lastInModule = i + 1 == crossings.size() || crossings[i + 1].module != crossing.module;
    if (lastInModule) readOut(deposits, *threshold, random, pixels);
  }

  addLeadingParticles(std::move(particles), *leadingParticles, directions);
  return pixels;
}

}  // namespace pixreco::simulation
