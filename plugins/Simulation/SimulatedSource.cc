#include "SimulatedSource.h"

#include <algorithm>
#include <functional>

#include "Sensor.h"

namespace pixreco::simulation {
namespace {

/// A trigger sees particles up to this pseudorapidity.
constexpr double maxTriggerEta = 2.5;

void addLeadingParticles(std::vector<Particle> particles, std::size_t count, TableBuilder<Directions> directions) {
  std::erase_if(particles, [](const Particle& particle) { return std::abs(particle.eta) > maxTriggerEta; });
  const std::span<Particle> leading = std::span(particles).first(std::min(particles.size(), count));
  // The azimuth decides between a gun's particles, whose pt may all be the same.
  std::ranges::partial_sort(particles, particles.begin() + std::ssize(leading), std::greater(),
                            [](const Particle& particle) { return std::pair(particle.pt, particle.phi); });
  for (const Particle& particle : leading)
    directions.append({static_cast<float>(particle.phi), static_cast<float>(particle.eta)});
}

void addTruth(const BunchCrossing& bunch, std::span<const Crossings::Row> crossings, const BeamSpot& beamSpot,
              const TruthBuilders& truth) {
  for (const auto& [x, y, z] : bunch.collisions) {
    truth.collisions.append(
        {static_cast<float>(x - beamSpot.x), static_cast<float>(y - beamSpot.y), static_cast<float>(z - beamSpot.z)});
  }
  for (const Particle& particle : bunch.particles) {
    truth.particles.append({.pt = static_cast<float>(particle.pt),
                            .eta = static_cast<float>(particle.eta),
                            .phi = static_cast<float>(particle.phi),
                            .charge = particle.charge,
                            .z = truth.collisions.view().z(particle.collision),
                            .collision = particle.collision});
  }
  const View<Crossings> rows = truth.crossings.resize(crossings.size());
  for (std::size_t row = 0; row < crossings.size(); ++row) rows.set(row, crossings[row]);
  truth.deriveSimHits();
}

}  // namespace

MagneticField SimulatedSource::trueField(const Conditions& known) const {
  if (*tesla) return {**tesla};
  return known.has(field) ? known[field] : MagneticField{};
}

std::vector<Signal> SimulatedSource::simulate(const Event& event, const TruthBuilders& truth,
                                              TableBuilder<Directions> directions) const {
  Random random(*seed, event.id().event);
  BunchCrossing bunch = generator.generate(random, event[beamSpot]);
  std::vector<Crossings::Row> crossings = event[tracker].crossings(bunch, random);

  const Geometry& detector = event[geometry];
  ChargeMap map;
  std::vector<Signal> signals;
  auto crossing = crossings.begin();
  for (std::uint32_t module = 0; module < detector.modules().size(); ++module) {
    const Sensor sensor(detector.modules()[module], detector.sensors());
    for (; crossing != crossings.end() && crossing->detectorIndex == module; ++crossing)
      crossing->charge = sensor.ionise(*crossing, random, map);
    readout.read(detector, module, map, random, signals);
  }

  addTruth(bunch, crossings, event[beamSpot], truth);
  addLeadingParticles(std::move(bunch.particles), *leadingParticles, directions);
  return signals;
}

}  // namespace pixreco::simulation
