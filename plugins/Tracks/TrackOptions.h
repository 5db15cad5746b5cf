// The settings of a TrackFinder. docs/tracking.md explains each cut, and the module PixelTracks has a parameter of the
// same name for each. Lengths are in cm and momenta in GeV.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <pixreco/DataFormats/algorithm/Math.h>

namespace pixreco {

/// A range that includes its ends. By default it holds every number.
struct Interval {
  float low = -math::infinity;
  float high = math::infinity;

  PIXRECO_INLINE bool contains(float value) const { return math::allOf(low <= value, value <= high); }
  bool operator==(const Interval&) const = default;
};

/// Two layers whose hits are joined into doublets.
struct LayerPair {
  std::string name;  ///< It is used only in messages.
  std::uint32_t inner = 0;
  std::uint32_t outer = 0;
  bool start = false;        ///< Whether a tuple may begin with such a doublet.
  std::uint32_t window = 0;  ///< The largest difference in iphi.
  float maxDr = 0;           ///< The largest step in the distance from the beam.
  Interval innerZ, innerR, outerZ, outerR;
  Interval deltaZ;  ///< The outer hit's z minus the inner hit's.
};

/// The ladders of layer 0 that are closer to the beam, which are every second one.
struct InnerLadders {
  std::uint32_t modulesPerLadder = 1;
  std::uint32_t first = 0;  ///< The first of them: 0 or 1.
};

struct TrackOptions {
  /// A list by layer has a value for each layer of the geometry, or one value for all.
  using ByLayer = std::vector<float>;

  /// The pairs must not allow a longer chain than this.
  static constexpr std::uint32_t maxHitsPerTrack = 32;
  /// The widest window is a quarter turn.
  static constexpr std::uint32_t maxWindow = 16384;
  /// The highest value that maxDoublets, maxConnections and maxTuples may have.
  static constexpr std::uint32_t highestLimit = 1'000'000'000;

  std::vector<LayerPair> pairs;
  std::uint32_t minHits = 4;

  // Doublets.
  float maxZ0 = 12;
  float doubletMinPt = 0.5F;
  float radiusPerGeV = 87.78F;
  ByLayer maxSizeDifference = {20};  ///< By the layer of the inner hit.
  ByLayer minSize = {0};             ///< By the layer of the inner hit.
  float sizePerSlope = 15.2F;
  float maxSizeResidual = 20;
  bool idealConditions = true;
  std::optional<InnerLadders> innerLadders;

  // Connections.
  ByLayer maxKink = {0.002F};  ///< By the layer of the middle hit.
  float kinkMinPt = 0.9F;
  float maxCurvature = 0.0328407225F;
  ByLayer maxDca = {0.25F};  ///< By the layer of the first hit.
  float fishboneCos2 = 0.99999F;

  // The fit.
  float radiationLengthsPerCm = 0.00375F;
  float scatteringScale = 0.7F;
  float scatteringMaxPt = 20;

  // Quality.
  float chi2Scale = 10;
  std::array<float, 4> chi2Polynomial = {0.68177776F, 0.74609577F, -0.08035491F, 0.00315399F};
  float chi2MaxPt = 10;
  float maxZip = 12;
  float maxTip = 0.5F;
  float minPt = 0.3F;
  float tripletMaxTip = 0.3F;
  float tripletMinPt = 0.5F;

  // An event with more than these fails.
  std::uint32_t maxDoublets = 200'000'000;
  std::uint32_t maxConnections = 20'000'000;
  std::uint32_t maxTuples = 20'000'000;
};

/// An option makes no sense, by itself or for the geometry.
struct InvalidTrackOption : std::invalid_argument {
  InvalidTrackOption(const std::string& optionName, const std::string& whatIsWrong, const std::string& pairName = "");

  std::string option;  ///< The name of a member of TrackOptions, or "field".
  std::string cause;
  std::string pair;  ///< The pair's name, if the option is `pairs`.
};

}  // namespace pixreco
