#include "CheckOptions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace pixreco {

InvalidTrackOption::InvalidTrackOption(const std::string& optionName, const std::string& whatIsWrong,
                                       const std::string& pairName)
    : std::invalid_argument(fmt::format("{}{}{}: {}", optionName, pairName.empty() ? "" : ".", pairName, whatIsWrong)),
      option(optionName),
      cause(whatIsWrong),
      pair(pairName) {}

namespace detail::tracking {
namespace {

[[noreturn]] void refuse(const LayerPair& pair, const std::string& cause) {
  throw InvalidTrackOption("pairs", cause, pair.name);
}

bool isBarrelOrDisk(const Geometry& geometry, std::uint32_t layer) {
  const std::uint32_t first = geometry.layerStart()[layer];
  const auto modules = geometry.modules().host().subspan(first, geometry.layerStart()[layer + 1] - first);
  const auto inBarrel = std::ranges::count_if(modules, [](const ModuleGeometry& module) { return module.barrel != 0; });
  return inBarrel == 0 || inBarrel == std::ssize(modules);
}

void checkLayers(const LayerPair& pair, const Geometry& geometry) {
  for (const std::uint32_t layer : {pair.inner, pair.outer}) {
    if (layer >= geometry.layers()) {
      refuse(pair, fmt::format("there is no layer {}; the geometry has 0 to {}", layer, geometry.layers() - 1));
    }
    if (!isBarrelOrDisk(geometry, layer)) {
      refuse(pair, fmt::format("layer {} has modules both in the barrel and in a disk", layer));
    }
  }
  // Since every pair leads to a higher layer, no chain of pairs can be a cycle.
  if (pair.inner == pair.outer) refuse(pair, fmt::format("it joins layer {} to itself, which is a cycle", pair.inner));
  if (pair.inner > pair.outer) {
    refuse(pair, fmt::format("it points inwards, from layer {} to layer {}, and could make a cycle; put the lower "
                             "layer first",
                             pair.inner, pair.outer));
  }
}

void checkCuts(const LayerPair& pair) {
  if (pair.window > TrackOptions::maxWindow) {
    refuse(pair, fmt::format("its window is more than {}, a quarter turn", TrackOptions::maxWindow));
  }
  if (!(pair.maxDr > 0)) refuse(pair, "its maxDr must be above 0");
  const std::pair<const char*, Interval> intervals[] = {{"innerZ", pair.innerZ},
                                                        {"innerR", pair.innerR},
                                                        {"outerZ", pair.outerZ},
                                                        {"outerR", pair.outerR},
                                                        {"deltaZ", pair.deltaZ}};
  for (const auto& [name, interval] : intervals) {
    if (!(interval.low <= interval.high)) refuse(pair, fmt::format("its {} ends before it begins", name));
  }
}

void checkPairs(const TrackOptions& options, const Geometry& geometry) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> joined;
  for (const LayerPair& pair : options.pairs) {
    checkLayers(pair, geometry);
    checkCuts(pair);
    if (!joined.emplace(pair.inner, pair.outer).second) {
      refuse(pair, fmt::format("an earlier pair also joins layers {} and {}", pair.inner, pair.outer));
    }
  }

  const std::uint32_t longest = longestTuple(options.pairs, geometry.layers());
  if (longest == 0) throw InvalidTrackOption("pairs", "no pair has 'start: true', so there could be no track");
  if (longest > TrackOptions::maxHitsPerTrack) {
    throw InvalidTrackOption(
        "pairs", fmt::format("they allow a track of {} hits; the limit is {}", longest, TrackOptions::maxHitsPerTrack));
  }
  if (options.minHits < 3) throw InvalidTrackOption("minHits", "a fit needs at least 3 hits");
  if (options.minHits > longest) {
    throw InvalidTrackOption("minHits", fmt::format("the pairs allow no track of more than {} hits", longest));
  }
}

void checkByLayer(const char* option, const TrackOptions::ByLayer& values, std::uint32_t layers) {
  if (values.size() == 1 || values.size() == layers) return;
  throw InvalidTrackOption(option, fmt::format("it has {} values; give one for each of the {} layers, or one for all",
                                               values.size(), layers));
}

void checkInnerLadders(const TrackOptions& options) {
  if (!options.idealConditions && !options.innerLadders) {
    throw InvalidTrackOption("idealConditions", "it can be false only if 'innerLadders' says which those are");
  }
  if (options.innerLadders && (options.innerLadders->modulesPerLadder == 0 || options.innerLadders->first > 1)) {
    throw InvalidTrackOption("innerLadders", "modulesPerLadder must be above 0, and first must be 0 or 1");
  }
}

}  // namespace

std::uint32_t longestTuple(std::vector<LayerPair> pairs, std::uint32_t layers) {
  std::ranges::sort(pairs, std::greater(), &LayerPair::inner);
  std::vector<std::uint32_t> hitsFromLayer(layers, 1);
  std::uint32_t longest = 0;
  for (const LayerPair& pair : pairs) {
    const std::uint32_t hits = 1 + hitsFromLayer[pair.outer];
    hitsFromLayer[pair.inner] = std::max(hitsFromLayer[pair.inner], hits);
    if (pair.start) longest = std::max(longest, hits);
  }
  return longest;
}

void checkOptions(const TrackOptions& options, const Geometry& geometry, const MagneticField& field) {
  const auto gevPerCm = static_cast<float>(field.gevPerCm());
  if (!std::isnormal(gevPerCm)) {
    throw InvalidTrackOption("field", fmt::format("tracks cannot be measured in a field of {} T", field.tesla));
  }
  checkPairs(options, geometry);
  checkByLayer("maxSizeDifference", options.maxSizeDifference, geometry.layers());
  checkByLayer("minSize", options.minSize, geometry.layers());
  checkByLayer("maxKink", options.maxKink, geometry.layers());
  checkByLayer("maxDca", options.maxDca, geometry.layers());
  checkInnerLadders(options);

  const std::pair<const char*, std::uint32_t> limits[] = {{"maxDoublets", options.maxDoublets},
                                                          {"maxConnections", options.maxConnections},
                                                          {"maxTuples", options.maxTuples}};
  for (const auto& [name, limit] : limits) {
    if (limit <= TrackOptions::highestLimit) continue;
    throw InvalidTrackOption(name, fmt::format("it may be at most {}", TrackOptions::highestLimit));
  }
}

}  // namespace detail::tracking
}  // namespace pixreco
