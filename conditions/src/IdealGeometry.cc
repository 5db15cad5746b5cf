#include <array>
#include <cmath>
#include <numbers>

#include <pixreco/conditions/IdealDetector.h>

namespace pixreco::ideal {
namespace {

constexpr double pi = std::numbers::pi, degree = pi / 180;

using Vector = std::array<double, 3>;

constexpr std::uint32_t barrelLayers = 4;

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Puts a module at (r, phi, z). Its x and y axes are given in the directions (outward, along phi, z) of that place.
ModuleGeometry placed(ModuleGeometry module, double r, double phi, double z, const Vector& x, const Vector& y) {
  const auto storeTurnedByPhi = [&](const Vector& from, float(&to)[3]) {
    to[0] = static_cast<float>(from[0] * std::cos(phi) - from[1] * std::sin(phi));
    to[1] = static_cast<float>(from[0] * std::sin(phi) + from[1] * std::cos(phi));
    to[2] = static_cast<float>(from[2]);
  };
  storeTurnedByPhi({r, 0, z}, module.position);
  storeTurnedByPhi(x, module.rotation[0]);
  storeTurnedByPhi(y, module.rotation[1]);
  storeTurnedByPhi(cross(x, y), module.rotation[2]);
  module.deriveOrigin();
  return module;
}

/// Charge that starts at the far side of the sensor drifts `drift` cm in x. A hit is shifted back by half of that.
ModuleGeometry withDrift(ModuleGeometry module, float drift) {
  module.x.chargeWidth = -drift;
  module.x.shift = -drift / 2;
  return module;
}

/// Lengths are in cm, here and below.
struct BarrelLayer {
  double radius;
  std::uint32_t ladders, modulesPerLadder;
  double spacing;  // Between the modules of a ladder, along z.
  float drift;
};

void addBarrel(std::vector<ModuleGeometry>& modules, ModuleGeometry sensor, std::uint32_t layer,
               const BarrelLayer& shape) {
  constexpr double stagger = 0.16;  // Ladders lie further out and further in by turns, so that neighbours overlap.
  sensor = withDrift(sensor, shape.drift);
  sensor.layer = layer;
  sensor.barrel = true;
  for (std::uint32_t ladder = 0; ladder < shape.ladders; ++ladder) {
    const double r = shape.radius + (ladder % 2 == 0 ? stagger : -stagger);
    const double phi = 2 * pi * (ladder + 0.5) / shape.ladders;
    for (std::uint32_t i = 0; i < shape.modulesPerLadder; ++i) {
      sensor.detId = DetId::barrel(layer + 1, ladder + 1, i + 1).bits;
      const double z = (i - (shape.modulesPerLadder - 1) / 2.0) * shape.spacing;
      modules.push_back(placed(sensor, r, phi, z, {0, -1, 0}, {0, 0, -1}));
    }
  }
}

struct Disk {
  std::uint32_t layer;
  std::uint32_t side, number;  // As in a detector id.
  double sign;                 // Of its z.
  double distance;             // From the middle of the detector.
};

/// The disks in the order of their layers: those at +z, then those at -z.
std::vector<Disk> disksAt(const std::vector<double>& distances) {
  std::vector<Disk> disks;
  for (const std::uint32_t side : {2, 1}) {
    for (std::uint32_t i = 0; i < distances.size(); ++i) {
      disks.push_back({.layer = static_cast<std::uint32_t>(barrelLayers + disks.size()),
                       .side = side,
                       .number = i + 1,
                       .sign = side == 2 ? 1.0 : -1.0,
                       .distance = distances[i]});
    }
  }
  return disks;
}

/// A Phase-1 disk has an inner and an outer ring of blades, and each blade has a panel on either face.
void addPhase1Disk(std::vector<ModuleGeometry>& modules, ModuleGeometry sensor, const Disk& disk) {
  struct Ring {
    double radius;
    std::uint32_t blades;
    double offset;  // Along z, away from the middle of the detector.
  };
  constexpr Ring rings[] = {{7.8, 22, 0.8}, {12.8, 34, -0.8}};
  constexpr double panelOffsets[] = {-0.35, 0.35};
  // The blades are turned like a turbine's, which spreads the charge over more than one row.
  constexpr double turn = 20 * degree;
  const Vector xAxis = {0, -disk.sign * std::cos(turn), std::sin(turn)};

  sensor.layer = disk.layer;
  for (std::uint32_t panel = 0; panel < 2; ++panel) {
    std::uint32_t blade = 0;  // The blades are numbered through both rings.
    for (const Ring& ring : rings) {
      const double step = 2 * pi / ring.blades;
      const double z = disk.sign * (disk.distance + ring.offset + panelOffsets[panel]);
      for (std::uint32_t i = 0; i < ring.blades; ++i) {
        ++blade;
        sensor.detId = DetId::endcap(disk.side, disk.number, blade, panel + 1).bits;
        modules.push_back(placed(sensor, ring.radius, step * (i + 0.5 * panel), z, xAxis, {1, 0, 0}));
      }
    }
  }
}

struct Phase2Ring {
  double radius;
  std::uint32_t modules;
  ModuleGeometry sensor;
};

void addPhase2Disk(std::vector<ModuleGeometry>& modules, const std::vector<Phase2Ring>& rings, const Disk& disk) {
  // Rings, and the modules in a ring, lie nearer and further by turns, so that neighbours can overlap.
  constexpr double ringStagger = 0.4, moduleStagger = 0.1;
  std::uint32_t ringNumber = 0;
  for (const Phase2Ring& ring : rings) {
    ++ringNumber;
    const double distance = disk.distance + (ringNumber % 2 == 0 ? ringStagger : -ringStagger);
    ModuleGeometry module = ring.sensor;
    module.layer = disk.layer;
    for (std::uint32_t i = 0; i < ring.modules; ++i) {
      const double z = disk.sign * (distance + (i % 2 == 0 ? moduleStagger : -moduleStagger));
      const double phi = 2 * pi * (i + 0.5) / ring.modules;
      // The id has the ring in the blade's place, and counts the modules from bit 2 on.
      module.detId = DetId::endcap(disk.side, disk.number, ringNumber, 1).bits + (i << 2);
      modules.push_back(placed(module, ring.radius, phi, z, {0, -disk.sign, 0}, {1, 0, 0}));
    }
  }
}

ModuleGeometry phase2Sensor(std::uint32_t rows, std::uint32_t columns) {
  return {.x = {.pixels = rows, .pitch = 0.0025F}, .y = {.pixels = columns, .pitch = 0.01F}, .thickness = 0.015F};
}

}  // namespace

Geometry phase1Geometry() {
  const ModuleGeometry barrelSensor{
      .x = {.pixels = phase1::rows, .pitch = 0.01F, .sigma = {0.001F, 0.002F, 0.005F}},
      .y = {.pixels = phase1::columns, .pitch = 0.015F, .sigma = {0.002F, 0.004F, 0.008F}},
      .thickness = 0.0285F};
  ModuleGeometry diskSensor = withDrift(barrelSensor, 0.002F);
  diskSensor.thickness = 0.029F;
  const BarrelLayer barrel[barrelLayers] = {
      {.radius = 2.9, .ladders = 12, .modulesPerLadder = 8, .spacing = 6.7, .drift = 0.007F},
      {.radius = 6.8, .ladders = 28, .modulesPerLadder = 8, .spacing = 6.7, .drift = 0.0085F},
      {.radius = 10.9, .ladders = 44, .modulesPerLadder = 8, .spacing = 6.7, .drift = 0.01F},
      {.radius = 16.0, .ladders = 64, .modulesPerLadder = 8, .spacing = 6.7, .drift = 0.011F}};

  std::vector<ModuleGeometry> modules;
  for (std::uint32_t layer = 0; layer < barrelLayers; ++layer) addBarrel(modules, barrelSensor, layer, barrel[layer]);
  for (const Disk& disk : disksAt({32, 39, 49})) addPhase1Disk(modules, diskSensor, disk);
  return {Geometry::Sensors::Phase1, std::move(modules)};
}

Geometry phase2Geometry() {
  const ModuleGeometry small = phase2Sensor(672, 216);
  const ModuleGeometry narrow = phase2Sensor(672, 434);
  const ModuleGeometry wide = phase2Sensor(1354, 434);

  std::vector<ModuleGeometry> modules;
  addBarrel(modules, small, 0, {.radius = 3.0, .ladders = 12, .modulesPerLadder = 18, .spacing = 2.2, .drift = 0});
  addBarrel(modules, narrow, 1, {.radius = 6.2, .ladders = 24, .modulesPerLadder = 9, .spacing = 4.4, .drift = 0.003F});
  addBarrel(modules, wide, 2, {.radius = 10.5, .ladders = 20, .modulesPerLadder = 9, .spacing = 4.4, .drift = 0.003F});
  addBarrel(modules, wide, 3, {.radius = 14.7, .ladders = 28, .modulesPerLadder = 9, .spacing = 4.4, .drift = 0.003F});

  constexpr std::uint32_t smallDisks = 8;
  const std::vector<Phase2Ring> smallDisk = {{5.3, 20, narrow}, {8.2, 32, narrow}, {11.2, 24, wide}, {14.2, 32, wide}};
  const std::vector<Phase2Ring> largeDisk = {
      {8.5, 20, wide}, {12.3, 28, wide}, {16, 36, wide}, {19.7, 44, wide}, {23.3, 48, wide}};
  for (const Disk& disk : disksAt({25, 32, 41, 52, 66, 84, 108, 140, 175, 201, 231, 265}))
    addPhase2Disk(modules, disk.number <= smallDisks ? smallDisk : largeDisk, disk);
  return {Geometry::Sensors::Uniform, std::move(modules)};
}

}  // namespace pixreco::ideal
