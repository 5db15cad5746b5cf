// Where modules overlap, or a pair skips a layer, one particle gives several parallel cells that end in the same hit.
// They look like a fishbone. Only the shortest is kept, so that the particle gives one track.
#pragma once

#include "Cells.h"

namespace pixreco::detail::tracking {

/// A cell as seen from its outer hit.
struct Bone {
  Vector3 inwards;  ///< The step to the inner hit.
  float lengthSquared;
  std::uint32_t inner;
  std::uint32_t innerModule;
};

PIXRECO_INLINE Vector3 pointOf(View<const Hits> hits, std::uint32_t row) {
  return {hits.xGlobal(row), hits.yGlobal(row), hits.zGlobal(row)};
}

PIXRECO_INLINE Bone boneOf(const Cell& cell, View<const Hits> hits) {
  const Vector3 inwards = pointOf(hits, cell.inner) - pointOf(hits, cell.outer);
  return {inwards, dot(inwards, inwards), cell.inner, hits.detectorIndex(cell.inner)};
}

PIXRECO_INLINE bool isShorterTwin(const Bone& bone, const Bone& other, float minCos2) {
  const bool parallel =
      math::square(dot(bone.inwards, other.inwards)) >= minCos2 * (bone.lengthSquared * other.lengthSquared);
  const bool winsTie = math::allOf(other.lengthSquared == bone.lengthSquared, other.inner < bone.inner);
  const bool shorter = math::anyOf(other.lengthSquared < bone.lengthSquared, winsTie);
  return math::allOf(other.innerModule != bone.innerModule, parallel, shorter);
}

}  // namespace pixreco::detail::tracking
