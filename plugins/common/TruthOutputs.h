#pragma once

#include <pixreco/DataFormats/SimHits.h>
#include <pixreco/DataFormats/Truth.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

/// What fills the tables of one event's truth.
struct TruthBuilders {
  /// Fills `simHits` from the other tables. Each crossing's particle must be a row of `particles`.
  void deriveSimHits() const {
    const View<const Crossings> all = crossings.view();
    const View<SimHits> rows = simHits.resize(all.rows());
    for (std::uint32_t row = 0; row < all.rows(); ++row) {
      rows.set(row, {.detectorIndex = all.detectorIndex(row),
                     .particle = all.particle(row),
                     .pt = particles.view().pt(all.particle(row)),
                     .charge = all.charge(row),
                     .xLocal = all.xLocal(row),
                     .yLocal = all.yLocal(row)});
    }
  }

  TableBuilder<SimHits> simHits;
  TableBuilder<Collisions> collisions;
  TableBuilder<Particles> particles;
  TableBuilder<Crossings> crossings;
};

/// As a member of a module, this gives it the outputs of the truth.
struct TruthOutputs {
  explicit TruthOutputs(Module* owner)
      : simHits(owner, "truth", "Where the particles crossed the sensors"),
        collisions(owner, "collisions", "The true collisions"),
        particles(owner, "particles", "The particles that they made"),
        crossings(owner, "crossings", "The rows of `truth`, with the angles of the paths") {}

  TruthBuilders make(Event& event) const {
    return {event.make(simHits), event.make(collisions), event.make(particles), event.make(crossings)};
  }

  Output<SimHits> simHits;
  Output<Collisions> collisions;
  Output<Particles> particles;
  Output<Crossings> crossings;
};

}  // namespace pixreco
