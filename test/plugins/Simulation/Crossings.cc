#include <cmath>

#include <pixreco/conditions/IdealDetector.h>
#include <pixreco/conditions/MagneticField.h>

#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

/// A particle from a point on the z axis, which does not scatter.
struct PlainHelix {
  /// Where it is in a module's frame after a transverse path `s`.
  std::array<double, 3> inFrameOf(const ModuleGeometry& module, double s) const {
    const double offset[] = {(std::sin(phi + curvature * s) - std::sin(phi)) / curvature - module.position[0],
                             (std::cos(phi) - std::cos(phi + curvature * s)) / curvature - module.position[1],
                             z + s * cotTheta - module.position[2]};
    std::array<double, 3> local = {};
    for (int axis = 0; axis < 3; ++axis) {
      for (int i = 0; i < 3; ++i) local[axis] += module.rotation[axis][i] * offset[i];
    }
    return local;
  }

  /// Where it crosses a module's plane within the first `longest` cm, by bisection.
  std::optional<std::array<double, 3>> crossingWith(const ModuleGeometry& module, double longest) const {
    const auto isAbove = [&](double s) { return inFrameOf(module, s)[2] > 0; };
    const bool startsAbove = isAbove(0);
    if (isAbove(longest) == startsAbove) return std::nullopt;
    double before = 0;
    double after = longest;
    while (after - before > 1e-7) {
      const double middle = (before + after) / 2;
      double& end = isAbove(middle) == startsAbove ? before : after;
      end = middle;
    }
    return inFrameOf(module, before);
  }

  double z, phi, cotTheta, curvature;
};

void compareWithAllModules(const std::string& source, const std::string& conditions, const Geometry& geometry) {
  const JobResult job =
      runJob("source: {type: " + source + "}\nconditions: {type: " + conditions + "}\n", "cpu",
             {"source.pileUp=0", "source.density=0", "source.radiationLengthsPerCm=0", "source.beamWidth=0",
              "source.gunParticles=40", "source.gunPt=[0.4,2]", "source.gunEta=[-3.5,3.5]", "options.maxEvents=1",
              "outputs.tables={particles: source.particles, crossings: source.crossings}"});
  const Csv particles = job.table("particles");
  const Csv crossings = job.table("crossings");
  const int addedByBigRows = geometry.sensors() == Geometry::Sensors::Phase1 ? 2 : 0;

  std::size_t row = 0;
  for (std::size_t index = 0; index < geometry.modules().size(); ++index) {
    const ModuleGeometry& module = geometry.modules()[index];
    const double halfWidth = 0.5 * module.x.pitch * (module.x.pixels + addedByBigRows);
    const double halfLength = 0.5 * module.y.pitch * (module.y.pixels + 8 * addedByBigRows);
    const double longest = std::hypot(module.position[0], module.position[1]) + halfLength + halfWidth + 1;
    for (std::size_t i = 0; i < particles.at("pt").size(); ++i) {
      const PlainHelix helix{particles.at("z")[i], particles.at("phi")[i], std::sinh(particles.at("eta")[i]),
                             -particles.at("charge")[i] * MagneticField{}.gevPerCm() / particles.at("pt")[i]};
      const auto local = helix.crossingWith(module, longest);
      if (!local || std::abs((*local)[0]) > halfWidth || std::abs((*local)[1]) > halfLength) continue;
      REQUIRE(crossings.at("detectorIndex").at(row) == index);
      REQUIRE(crossings.at("particle")[row] == i);
      CHECK(std::hypot(crossings.at("xLocal")[row] - (*local)[0], crossings.at("yLocal")[row] - (*local)[1]) < 0.5e-4);
      ++row;
    }
  }
  CHECK(row == crossings.at("particle").size());
  CHECK(row > 100);
}

}  // namespace

TEST_CASE("The simulation finds the crossings that a search of all modules finds") {
  compareWithAllModules("Simulation", "IdealConditions", ideal::phase1Geometry());
  compareWithAllModules("Phase2Simulation", "IdealPhase2Conditions", ideal::phase2Geometry());
}
