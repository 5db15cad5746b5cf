// The little linear algebra that the fit needs. It has no loops, so that a loop over tracks vectorises.
#pragma once

#include <pixreco/DataFormats/algorithm/Math.h>

namespace pixreco::detail::tracking {

struct Vector2 {
  float x, y;
};

PIXRECO_INLINE Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
PIXRECO_INLINE Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
PIXRECO_INLINE Vector2 operator*(float factor, Vector2 a) { return {factor * a.x, factor * a.y}; }
PIXRECO_INLINE float dot(Vector2 a, Vector2 b) { return a.x * b.x + a.y * b.y; }
PIXRECO_INLINE float cross(Vector2 a, Vector2 b) { return a.x * b.y - a.y * b.x; }
PIXRECO_INLINE float length(Vector2 a) { return math::sqrt(dot(a, a)); }

struct Vector3 {
  float x, y, z;
};

PIXRECO_INLINE Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
PIXRECO_INLINE float dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// A symmetric 2 x 2 matrix.
struct Symmetric2 {
  float xx, xy, yy;

  PIXRECO_INLINE Vector2 operator*(Vector2 a) const { return {xx * a.x + xy * a.y, xy * a.x + yy * a.y}; }

  /// The covariance of new parameters, given the derivatives of each by the old ones.
  PIXRECO_INLINE Symmetric2 propagated(Vector2 ofX, Vector2 ofY) const {
    const Vector2 withX = *this * ofX;
    return {dot(ofX, withX), dot(ofY, withX), dot(ofY, *this * ofY)};
  }
};

/// A symmetric 3 x 3 matrix.
struct Symmetric3 {
  float xx, xy, xz, yy, yz, zz;

  PIXRECO_INLINE Vector3 operator*(Vector3 a) const {
    return {dot({xx, xy, xz}, a), dot({xy, yy, yz}, a), dot({xz, yz, zz}, a)};
  }

  /// The covariance of new parameters x and y, given their derivatives by the old ones. z is only scaled.
  PIXRECO_INLINE Symmetric3 propagated(Vector3 ofX, Vector3 ofY, float zScale) const {
    const Vector3 withX = *this * ofX;
    const Vector3 withY = *this * ofY;
    return {dot(ofX, withX), dot(ofY, withX),  zScale * withX.z,
            dot(ofY, withY), zScale * withY.z, zScale * zScale * zz};
  }
};

}  // namespace pixreco::detail::tracking

/// Has the next loop, over the few hits of a track, written out. Only then can a loop around it be vectorised. nvcc
/// does so unasked.
#ifdef __CUDACC__
#define PIXRECO_UNROLL
#else
#define PIXRECO_UNROLL _Pragma("GCC unroll 4")
#endif
