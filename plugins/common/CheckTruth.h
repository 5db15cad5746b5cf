#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include <pixreco/DataFormats/Truth.h>

namespace pixreco {

/// Throws unless all the indices are below `count`. The message names who has them, and what they refer to.
template <class Index>
void checkIndices(std::span<const Index> indices, std::size_t count, const char* owner, const char* target) {
  const auto stray = std::ranges::find_if(indices, [&](Index index) { return index >= count; });
  if (stray == indices.end()) return;
  throw std::runtime_error(fmt::format("{} {} refers to {} {}, but there are only {}", owner, stray - indices.begin(),
                                       target, *stray, count));
}

/// Throws unless the three tables belong together. They may come from a file, or from any plugin.
inline void checkTruth(View<const Collisions> collisions, View<const Particles> particles,
                       View<const Crossings> crossings) {
  checkIndices(particles.collision(), collisions.rows(), "particle", "collision");
  checkIndices(crossings.particle(), particles.rows(), "crossing", "particle");
  if (!std::ranges::is_sorted(crossings.detectorIndex()))
    throw std::runtime_error("the crossings are not in the order of their modules");
}

}  // namespace pixreco
