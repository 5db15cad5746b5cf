#include "Sensor.h"

#include <algorithm>

namespace pixreco::simulation {
namespace {

// A particle's path through the silicon is cut into segments, and each draws its charge from a Landau distribution.
// A sum of Landau numbers peaks above the sum of their peaks. So these values, which are those of one segment, put the
// most probable charge in 285 um at about 21,000 electrons.
constexpr float segmentLength = 50e-4F;  // cm
constexpr float maxSegments = 1000;
constexpr float mostProbableCharge = 66e4F;  // electrons a cm
constexpr float landauWidth = 4.9e4F;        // electrons a cm
constexpr float maxLambda = 120;             // Harder knock-on electrons leave the sensor.

// A segment's charge drifts to the pixels as several equal clouds. A short path needs more of them in each segment,
// since the way in which they divide among its few pixels gives the hit its position.
constexpr int segmentsOfShortPath = 7;
constexpr int cloudsOnShortPath = 4, cloudsOnLongPath = 2;
constexpr float diffusion = 7e-4F;  // cm, for charge from the far side

/// `edgeOf` gives a pixel's lower edge in pitches.
std::vector<std::uint16_t> pixelAtEachPitch(int pixels, int (*edgeOf)(int)) {
  std::vector<std::uint16_t> pixelAt;
  for (int pixel = 0; pixel < pixels; ++pixel) pixelAt.resize(edgeOf(pixel + 1), pixel);
  return pixelAt;
}

/// Where charge from a particle's path arrives at the pixels along one axis, in pitches from the sensor's edge.
class Drift {
 public:
  /// The particle passes the middle of the sensor at `middle`, in cm from its centre.
  Drift(const ModuleGeometry::Axis& axis, std::size_t pitches, float thickness, float middle, float slope)
      : atSurface_((middle - 0.5F * slope * thickness) / axis.pitch + 0.5F * static_cast<float>(pitches)),
        perDepth_((slope * thickness - axis.chargeWidth) / axis.pitch),
        spread_(diffusion / axis.pitch),
        size_(static_cast<float>(pitches)) {}

  /// `depth` goes from 0 at the pixels to 1 at the far side. `wandered` is in widths of the diffusion from there.
  float arrival(float depth, float wandered) const { return atSurface_ + perDepth_ * depth + spread_ * wandered; }
  bool isInSensor(float place) const { return place >= 0 && place < size_; }

 private:
  float atSurface_;
  float perDepth_;  // This has both the particle's slope and the Lorentz drift.
  float spread_;
  float size_;
};

}  // namespace

Sensor::Sensor(const ModuleGeometry& module, Geometry::Sensors kind) : module_(module) {
  static const std::vector<std::uint16_t> phase1Rows = pixelAtEachPitch(phase1::rows, phase1::rowEdge);
  static const std::vector<std::uint16_t> phase1Columns = pixelAtEachPitch(phase1::columns, phase1::columnEdge);
  static const std::vector<std::uint16_t> allAlike = pixelAtEachPitch(Geometry::maxPixels, [](int i) { return i; });
  if (kind == Geometry::Sensors::Phase1) {
    rowAtPitch_ = phase1Rows;
    columnAtPitch_ = phase1Columns;
  } else {
    rowAtPitch_ = std::span(allAlike).first(module.x.pixels);
    columnAtPitch_ = std::span(allAlike).first(module.y.pixels);
  }
}

float Sensor::ionise(const Crossings::Row& crossing, Random& random, ChargeMap& map) const {
  const Tabulated& gauss = Tabulated::gauss();
  const Tabulated& landau = Tabulated::landau();
  const float thickness = module_.thickness;
  const Drift alongRows(module_.x, rowAtPitch_.size(), thickness, crossing.xLocal, crossing.cotAlpha);
  const Drift alongColumns(module_.y, columnAtPitch_.size(), thickness, crossing.yLocal, crossing.cotBeta);

  const float path =
      thickness * std::sqrt(1 + crossing.cotAlpha * crossing.cotAlpha + crossing.cotBeta * crossing.cotBeta);
  const int segments = 1 + static_cast<int>(std::min(path / segmentLength, maxSegments));
  const int cloudsPerSegment = segments <= segmentsOfShortPath ? cloudsOnShortPath : cloudsOnLongPath;
  const float depthPerCloud = 1 / static_cast<float>(segments * cloudsPerSegment);

  float total = 0;
  float depth = 0.5F * depthPerCloud;
  for (int segment = 0; segment < segments; ++segment) {
    const float lambda = std::min(landau.draw(random), maxLambda);
    const float cloudCharge = path * depthPerCloud * (mostProbableCharge + landauWidth * lambda);
    total += static_cast<float>(cloudsPerSegment) * cloudCharge;
    for (int cloud = 0; cloud < cloudsPerSegment; ++cloud) {
      const auto [inX, inY] = gauss.drawTwo(random);
      const float shareOfDiffusion = std::sqrt(depth);
      const float x = alongRows.arrival(depth, shareOfDiffusion * inX);
      const float y = alongColumns.arrival(depth, shareOfDiffusion * inY);
      if (alongRows.isInSensor(x) && alongColumns.isInSensor(y))
        map.add(rowAtPitch_[static_cast<int>(x)], columnAtPitch_[static_cast<int>(y)], cloudCharge);
      depth += depthPerCloud;
    }
  }
  return total;
}

}  // namespace pixreco::simulation
