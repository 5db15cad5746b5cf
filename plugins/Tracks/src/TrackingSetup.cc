#include "TrackingSetup.h"

#include <algorithm>

#include <pixreco/DataFormats/algorithm/Math.h>

#include "CheckOptions.h"

namespace pixreco::detail::tracking {
namespace {

float valueFor(const TrackOptions::ByLayer& values, std::uint32_t layer) {
  return values.size() == 1 ? values.front() : values[layer];
}

bool isBarrel(const Geometry& geometry, std::uint32_t layer) {
  return geometry.modules()[geometry.layerStart()[layer]].barrel != 0;
}

PairCuts cutsOf(const LayerPair& pair, const TrackOptions& options, const Geometry& geometry) {
  const bool barrelToBarrel = isBarrel(geometry, pair.inner) && isBarrel(geometry, pair.outer);
  const bool barrelToDisk = isBarrel(geometry, pair.inner) && !isBarrel(geometry, pair.outer);
  const bool limitsOuterHit = pair.outerZ != Interval{} || pair.outerR != Interval{} || pair.deltaZ != Interval{};
  return {.outerLayer = pair.outer,
          .start = pair.start,
          .hasRareCuts = barrelToDisk || limitsOuterHit,
          .window = static_cast<std::int32_t>(pair.window),
          .maxDr = pair.maxDr,
          .innerZ = pair.innerZ,
          .innerR = pair.innerR,
          .outerZ = pair.outerZ,
          .outerR = pair.outerR,
          .deltaZ = pair.deltaZ,
          .maxSizeDifference = barrelToBarrel ? valueFor(options.maxSizeDifference, pair.inner) : math::infinity,
          .minSize = barrelToDisk ? valueFor(options.minSize, pair.inner) : 0,
          .maxSizeResidual = barrelToDisk ? options.maxSizeResidual : math::infinity};
}

std::vector<ModuleRole> rolesOf(const Geometry& geometry, const TrackOptions& options) {
  const auto inInnerLadder = [&](std::uint32_t module) {
    const std::uint32_t ladder = module / options.innerLadders->modulesPerLadder;
    return ladder % 2 == options.innerLadders->first;
  };
  std::vector<ModuleRole> roles;
  for (std::uint32_t module = 0; module < geometry.modules().size(); ++module) {
    const auto layer = static_cast<std::uint16_t>(geometry.modules()[module].layer);
    roles.push_back({.layer = layer, .ignoresSize = !options.idealConditions && layer == 0 && inInnerLadder(module)});
  }
  return roles;
}

Cuts numbersOf(const TrackOptions& options, const Geometry& geometry, const MagneticField& field) {
  const float minRadius = options.doubletMinPt * options.radiusPerGeV;
  return {.layerCount = geometry.layers(),
          .moduleCount = static_cast<std::uint32_t>(geometry.modules().size()),
          .doublets = {.maxZ0 = options.maxZ0,
                       .minDiameterSquared = 4 * minRadius * minRadius,
                       .sizePerSlope = options.sizePerSlope},
          .kinkMinPt = options.kinkMinPt,
          .maxCurvature = options.maxCurvature,
          .fishboneCos2 = options.fishboneCos2,
          .minHits = options.minHits,
          .maxHits = longestTuple(options.pairs, geometry.layers()),
          .fit = {.gevPerCm = static_cast<float>(field.gevPerCm()),
                  .radiationLengthsPerCm = options.radiationLengthsPerCm,
                  .scatteringScale = options.scatteringScale,
                  .scatteringMaxPt = options.scatteringMaxPt},
          .quality = {.chi2Scale = options.chi2Scale,
                      .chi2Polynomial = options.chi2Polynomial,
                      .chi2MaxPt = options.chi2MaxPt,
                      .maxZip = options.maxZip,
                      .maxTip = options.maxTip,
                      .minPt = options.minPt,
                      .tripletMaxTip = options.tripletMaxTip,
                      .tripletMinPt = options.tripletMinPt},
          .doubletLimit = {options.maxDoublets, "the event has more doublets than maxDoublets allows"},
          .connectionLimit = {options.maxConnections, "the event has more connections than maxConnections allows"},
          .tupleLimit = {options.maxTuples, "the event has more tuples than maxTuples allows"}};
}

}  // namespace

TrackingSetup::TrackingSetup(const TrackOptions& options, const Geometry& geometry, const MagneticField& field)
    : geometry_(geometry) {
  checkOptions(options, geometry, field);
  cuts_ = numbersOf(options, geometry, field);

  std::vector<PairCuts> pairs;
  std::vector<LayerCuts> layers;
  for (std::uint32_t layer = 0; layer < geometry.layers(); ++layer) {
    const auto firstPair = static_cast<std::uint32_t>(pairs.size());
    for (const LayerPair& pair : options.pairs) {
      if (pair.inner == layer) pairs.push_back(cutsOf(pair, options, geometry));
    }
    const auto rare =
        std::partition(pairs.begin() + firstPair, pairs.end(), [](const PairCuts& pair) { return !pair.hasRareCuts; });
    layers.push_back({.firstPair = firstPair,
                      .endPair = static_cast<std::uint32_t>(pairs.size()),
                      .firstRarePair = static_cast<std::uint32_t>(rare - pairs.begin()),
                      .maxKink = valueFor(options.maxKink, layer),
                      .maxDca = valueFor(options.maxDca, layer)});
  }
  pairs_ = Mirrored(std::move(pairs));
  layers_ = Mirrored(std::move(layers));
  roles_ = Mirrored(rolesOf(geometry, options));
}

Cuts TrackingSetup::in(Memory memory) const {
  Cuts cuts = cuts_;
  cuts.pairs = pairs_.in(memory);
  cuts.layers = layers_.in(memory);
  cuts.roles = roles_.in(memory);
  cuts.modules = geometry_.modules().in(memory);
  cuts.firstModuleOfLayer = geometry_.layerStart().in(memory);
  return cuts;
}

}  // namespace pixreco::detail::tracking
