// Union-find on an array of parents. Each cluster is a tree, in which a pixel's parent is an earlier pixel. The root is
// the cluster's first pixel, and is its own parent.
#pragma once

#include <algorithm>
#include <cstdint>

namespace pixreco::detail {

/// On the way up, it gives each pixel its grandparent as parent, which shortens later searches.
inline std::uint32_t rootOf(std::uint32_t* parents, std::uint32_t pixel) {
  while (parents[pixel] != pixel) {
    const std::uint32_t grandparent = parents[parents[pixel]];
    parents[pixel] = grandparent;
    pixel = grandparent;
  }
  return pixel;
}

/// Makes one tree of two. The earlier root stays the root.
inline void join(std::uint32_t* parents, std::uint32_t one, std::uint32_t other) {
  const std::uint32_t oneRoot = rootOf(parents, one);
  const std::uint32_t otherRoot = rootOf(parents, other);
  parents[std::max(oneRoot, otherRoot)] = std::min(oneRoot, otherRoot);
}

}  // namespace pixreco::detail
