#include <cmath>
#include <numbers>

#include <pixreco/conditions/IdealDetector.h>

namespace pixreco::ideal {
namespace {

constexpr double pi = std::numbers::pi, degree = pi / 180;

using Vector = std::array<double, 3>;

/// Puts a module at (r, phi, z). Its x and y axes are given in the directions (outward, along phi, z) of that place.
ModuleGeometry placed(ModuleGeometry module, double r, double phi, double z, const Vector& x, const Vector& y) {
  const auto store = [&](const Vector& v, float(&to)[3]) {
    to[0] = static_cast<float>(v[0] * std::cos(phi) - v[1] * std::sin(phi));
    to[1] = static_cast<float>(v[0] * std::sin(phi) + v[1] * std::cos(phi));
    to[2] = static_cast<float>(v[2]);
  };
  store({r, 0, z}, module.position);
  store(x, module.rotation[0]);
  store(y, module.rotation[1]);
  store({x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]}, module.rotation[2]);
  module.deriveOrigin();
  return module;
}

/// Charge that starts at the far side of the sensor drifts `drift` cm in x; a hit is shifted back by half of that.
ModuleGeometry withDrift(ModuleGeometry module, float drift) {
  module.x.chargeWidth = -drift;
  module.x.shift = -drift / 2;
  return module;
}

struct BarrelLayer {
  double radius;
  std::uint32_t ladders, modulesPerLadder;
  double spacing;
  float drift;
};

void addBarrel(std::vector<ModuleGeometry>& modules, ModuleGeometry sensor, std::uint32_t layer,
               const BarrelLayer& shape) {
  sensor = withDrift(sensor, shape.drift);
  sensor.layer = layer;
  sensor.barrel = true;
  for (std::uint32_t ladder = 0; ladder < shape.ladders; ++ladder) {
    const double r = shape.radius + (ladder % 2 == 0 ? 0.16 : -0.16);  // staggered, so that neighbours overlap
    for (std::uint32_t i = 0; i < shape.modulesPerLadder; ++i) {
      sensor.detId = DetId::barrel(layer + 1, ladder + 1, i + 1).bits;
      const double z = (i - (shape.modulesPerLadder - 1) / 2.0) * shape.spacing;
      modules.push_back(placed(sensor, r, 2 * pi * (ladder + 0.5) / shape.ladders, z, {0, -1, 0}, {0, 0, -1}));
    }
  }
}

/// The disks in the order of their layers: those at +z, then those at -z.
template <std::size_t Disks, class Add>
void forEachDisk(const double (&distances)[Disks], Add add) {
  std::uint32_t layer = 4;
  for (const std::uint32_t side : {2, 1}) {
    for (std::uint32_t disk = 0; disk < Disks; ++disk)
      add(layer++, side, disk, side == 2 ? 1.0 : -1.0, distances[disk]);
  }
}

}  // namespace

Geometry phase1Geometry() {
  ModuleGeometry sensor{.x = {.pixels = phase1::rows, .pitch = 0.01F, .sigma = {0.001F, 0.002F, 0.005F}},
                        .y = {.pixels = phase1::columns, .pitch = 0.015F, .sigma = {0.002F, 0.004F, 0.008F}},
                        .thickness = 0.0285F};
  std::vector<ModuleGeometry> modules;
  const BarrelLayer barrel[] = {
      {2.9, 12, 8, 6.7, 0.007F}, {6.8, 28, 8, 6.7, 0.0085F}, {10.9, 44, 8, 6.7, 0.01F}, {16.0, 64, 8, 6.7, 0.011F}};
  for (std::uint32_t layer = 0; layer < 4; ++layer) addBarrel(modules, sensor, layer, barrel[layer]);

  // The blades are turned like a turbine's, which spreads the charge over more than one row.
  constexpr std::uint32_t innerBlades = 22, outerBlades = 34;
  constexpr double turn = 20 * degree;
  sensor = withDrift(sensor, 0.002F);
  sensor.thickness = 0.029F;
  forEachDisk(
      {32, 39, 49}, [&](std::uint32_t layer, std::uint32_t side, std::uint32_t disk, double sign, double distance) {
        sensor.layer = layer;
        for (std::uint32_t panel = 0; panel < 2; ++panel) {
          for (std::uint32_t blade = 0; blade < innerBlades + outerBlades; ++blade) {
            const bool inner = blade < innerBlades;
            const double step = 2 * pi / (inner ? innerBlades : outerBlades);
            const double phi = step * ((inner ? blade : blade - innerBlades) + 0.5 * panel);
            const double z = sign * (distance + (inner ? 0.8 : -0.8) + (panel == 0 ? -0.35 : 0.35));
            sensor.detId = DetId::endcap(side, disk + 1, blade + 1, panel + 1).bits;
            modules.push_back(
                placed(sensor, inner ? 7.8 : 12.8, phi, z, {0, -sign * std::cos(turn), std::sin(turn)}, {1, 0, 0}));
          }
        }
      });
  return {Geometry::Sensors::Phase1, std::move(modules)};
}

Geometry phase2Geometry() {
  const auto sensor = [](std::uint32_t rows, std::uint32_t columns) {
    return ModuleGeometry{.x = {rows, 0.0025F}, .y = {columns, 0.01F}, .thickness = 0.015F};
  };
  const ModuleGeometry small = sensor(672, 216), narrow = sensor(672, 434), wide = sensor(1354, 434);
  std::vector<ModuleGeometry> modules;
  addBarrel(modules, small, 0, {3.0, 12, 18, 2.2, 0});
  addBarrel(modules, narrow, 1, {6.2, 24, 9, 4.4, 0.003F});
  addBarrel(modules, wide, 2, {10.5, 20, 9, 4.4, 0.003F});
  addBarrel(modules, wide, 3, {14.7, 28, 9, 4.4, 0.003F});

  struct Ring {
    double radius;
    std::uint32_t modules;
    const ModuleGeometry* sensor;
  };
  const std::vector<Ring> smallDisk = {{5.3, 20, &narrow}, {8.2, 32, &narrow}, {11.2, 24, &wide}, {14.2, 32, &wide}};
  const std::vector<Ring> largeDisk = {
      {8.5, 20, &wide}, {12.3, 28, &wide}, {16, 36, &wide}, {19.7, 44, &wide}, {23.3, 48, &wide}};
  forEachDisk({25, 32, 41, 52, 66, 84, 108, 140, 175, 201, 231, 265},
              [&](std::uint32_t layer, std::uint32_t side, std::uint32_t disk, double sign, double distance) {
                std::uint32_t number = 0;
                for (const Ring& ring : disk < 8 ? smallDisk : largeDisk) {
                  ModuleGeometry module = *ring.sensor;
                  module.layer = layer;
                  ++number;
                  for (std::uint32_t i = 0; i < ring.modules; ++i) {
                    const double z = sign * (distance + (number % 2 == 0 ? 0.4 : -0.4) + (i % 2 == 0 ? 0.1 : -0.1));
                    module.detId = DetId::endcap(side, disk + 1, number, 1).bits + (i << 2);
                    modules.push_back(
                        placed(module, ring.radius, 2 * pi * (i + 0.5) / ring.modules, z, {0, -sign, 0}, {1, 0, 0}));
                  }
                }
              });
  return {Geometry::Sensors::Uniform, std::move(modules)};
}

}  // namespace pixreco::ideal
