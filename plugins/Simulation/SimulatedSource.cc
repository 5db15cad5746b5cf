#include "SimulatedSource.h"

namespace pixreco::simulation {

std::vector<Deposit> SimulatedSource::simulate(const Event& event, TableBuilder<SimHits> truth,
                                               TableBuilder<Directions> directions) const {
  Random random(*seed, event.id().event);
  std::vector<Particle> particles = collide(random, *pileUp, *density, event[beamSpot]);
  const std::vector<Crossing> crossings = event[tracker].crossings(particles);

  std::vector<Deposit> deposits, pixels;
  for (auto crossing = crossings.begin(); crossing != crossings.end();) {
    const std::uint32_t module = crossing->module;
    const Sensor sensor(event[geometry].modules()[module], event[geometry].sensors());
    for (; crossing != crossings.end() && crossing->module == module; ++crossing) {
      truth.append({static_cast<std::uint16_t>(module), crossing->particle,
                    static_cast<float>(particles[crossing->particle].pt),
                    static_cast<float>(sensor.ionise(*crossing, random, deposits)), static_cast<float>(crossing->x),
                    static_cast<float>(crossing->y)});
    }
    readOut(deposits, *threshold, random, pixels);
  }

  std::erase_if(particles, [](const Particle& particle) { return std::abs(particle.cotTheta) > std::sinh(2.5); });
  std::ranges::sort(particles, std::greater(), &Particle::pt);
  particles.resize(std::min<std::size_t>(particles.size(), *leadingParticles));
  for (const Particle& particle : particles)
    directions.append({static_cast<float>(particle.phi), static_cast<float>(std::asinh(particle.cotTheta))});
  return pixels;
}

}  // namespace pixreco::simulation
