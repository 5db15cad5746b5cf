// Morphing heals clusters that lost pixels have broken. First the pixels are dilated: every cell that touches a pixel
// by a side or a corner is added. A cell of the result becomes a bridge if its four side neighbours are in the result
// too. A bridge joins whatever it touches.
//
//     pixels        dilated       pixels and bridges
//     . . . . .     d d d d d     . . . . .
//     . X . X .     d X d X d     . X b X .
//     . . . . .     d d d d d     . . . . .
//
// Every bridge touches a pixel. So whatever a chain of bridges joins is also joined by hops from pixel to pixel over
// at most two bridges. A window of 9 x 9 cells around a pixel decides its hops, and no bridge needs to be stored.
#pragma once

#include <pixreco/conditions/Geometry.h>

#include "SortedPixels.h"

namespace pixreco::gpuClustering {

/// The farthest that a hop goes, in rows or in columns.
constexpr int morphingReach = 3;

/// A set of cells in the window is a number with a bit for each cell, column after column. Shifting it by 1 moves the
/// cells by a row, and shifting it by `stride` moves them by a column. A spare bit keeps the columns apart.
struct MorphingWindow {
  using Cells = unsigned __int128;
  static constexpr int radius = morphingReach + 1;
  static constexpr int width = 2 * radius + 1;
  static constexpr int stride = width + 1;

  /// The row and the column are counted from the centre.
  PIXRECO_INLINE static Cells cell(int row, int column) {
    return Cells{1} << ((column + radius) * stride + row + radius);
  }

  PIXRECO_INLINE static Cells dilated(Cells cells) {
    const Cells taller = cells | (cells << 1) | (cells >> 1);
    return taller | (taller << stride) | (taller >> stride);
  }

  /// The cells that a hop from the centre can reach.
  PIXRECO_HOST_DEVICE static Cells reached(Cells pixels, Key centre, ModuleShape shape) {
    constexpr std::uint32_t allRows = (1U << width) - 1;
    std::uint32_t rowsInside = 0;
    for (int step = -radius; step <= radius; ++step) {
      const int row = rowOf(centre) + step;
      if (row >= 0 && row < shape.rows) rowsInside |= 1U << (step + radius);
    }
    const std::uint32_t rowsOutside = allRows & ~rowsInside;

    Cells insideModule = 0;
    Cells beyondRows = 0;
    for (int step = -radius; step <= radius; ++step) {
      const int column = columnOf(centre) + step;
      if (column < 0 || column >= shape.columns) continue;
      const int firstBit = (step + radius) * stride;
      insideModule |= Cells{rowsInside} << firstBit;
      beyondRows |= Cells{rowsOutside} << firstBit;
    }

    // Cells beyond the first and last row count as dilated. Cells beyond the first and last column do not.
    const Cells wide = dilated(pixels) & insideModule;
    const Cells padded = wide | beyondRows;
    const Cells bridges = wide & (padded << 1) & (padded >> 1) & (wide << stride) & (wide >> stride);
    const Cells solid = pixels | bridges;

    Cells reach = cell(0, 0);
    for (int step = 0; step < morphingReach; ++step) reach = dilated(reach) & solid;
    return reach;
  }
};

/// Calls join(j) for each earlier pixel j that is one hop from pixel i, and for which isForeign(j) says that it is in
/// another cluster.
template <class IsForeign, class Join>
PIXRECO_HOST_DEVICE void forEachBridged(const SortedPixels& pixels, std::uint32_t i, ModuleShape shape,
                                        IsForeign isForeign, Join join) {
  using Window = MorphingWindow;
  if (!pixels.pixelStatus(i)) return;
  const Key key = pixels.keys[i];

  // Calls use(j, row, column) for each pixel j before `end` that is within `radius` rows of pixel i, and in a column
  // from -radius to lastColumn. The row and the column are counted from pixel i.
  const auto forEachAround = [&](int radius, int lastColumn, std::uint32_t end, auto use) {
    for (int column = -radius; column <= lastColumn; ++column) {
      const Key middle = key + column * columnStep;
      pixels.forEachIn(middle - radius, middle + radius, end,
                       [&](std::uint32_t j) { use(j, pixels.keys[j] - middle, column); });
    }
  };
  const auto forEachEarlierInReach = [&](auto use) { forEachAround(morphingReach, 0, i, use); };

  bool anyForeign = false;
  forEachEarlierInReach([&](std::uint32_t j, int, int) { anyForeign = anyForeign || isForeign(j); });
  if (!anyForeign) return;

  Window::Cells lit = 0;
  forEachAround(Window::radius, Window::radius, pixels.end,
                [&](std::uint32_t, int row, int column) { lit |= Window::cell(row, column); });
  const Window::Cells reach = Window::reached(lit, key, shape);
  forEachEarlierInReach([&](std::uint32_t j, int row, int column) {
    if ((reach & Window::cell(row, column)) != 0 && isForeign(j)) join(j);
  });
}

}  // namespace pixreco::gpuClustering
