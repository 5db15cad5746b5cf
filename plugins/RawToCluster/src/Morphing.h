// Morphing heals clusters that lost pixels have broken. The pixels are dilated by a side or a corner, and a cell of
// the result whose four side neighbours are in it too becomes a bridge, which joins what it touches.
//
// Every bridge touches a pixel, so whatever a chain of bridges joins is also joined by hops from pixel to pixel over
// at most two bridges. A window of 9 x 9 cells around a pixel decides those, and no bridge need be stored.
#pragma once

#include <pixreco/conditions/Geometry.h>

#include "SortedPixels.h"

namespace pixreco::gpuClustering {

/// The farthest, in rows or columns, that a hop goes.
constexpr int morphingReach = 3;

/// The cells of the window as bits, column by column, with a spare bit between columns.
struct MorphingWindow {
  using Cells = unsigned __int128;
  static constexpr int radius = morphingReach + 1, stride = 2 * radius + 2;

  PIXRECO_INLINE static Cells cell(int row, int column) {
    return Cells{1} << ((column + radius) * stride + row + radius);
  }

  PIXRECO_INLINE static Cells dilated(Cells cells) {
    cells |= cells << 1 | cells >> 1;
    return cells | cells << stride | cells >> stride;
  }

  /// The cells that can be reached from the centre in a hop.
  PIXRECO_HOST_DEVICE static Cells reached(Cells pixels, Key centre, ModuleShape shape) {
    std::uint32_t rowsInside = 0;
    for (int step = -radius; step <= radius; ++step) {
      if (static_cast<unsigned>(rowOf(centre) + step) < shape.rows) rowsInside |= 1U << (step + radius);
    }
    Cells inside = 0, pastRows = 0;
    for (int step = -radius; step <= radius; ++step) {
      if (static_cast<unsigned>(columnOf(centre) + step) >= shape.columns) continue;
      inside |= rowsInside * cell(-radius, step);
      pastRows |= (rowsInside ^ ((1U << (2 * radius + 1)) - 1)) * cell(-radius, step);
    }
    const Cells wide = dilated(pixels) & inside;
    const Cells padded =
        wide | pastRows;  // cells past the first and last row count as dilated, unlike those past the columns
    const Cells solid = pixels | (wide & padded << 1 & padded >> 1 & wide << stride & wide >> stride);
    Cells reach = cell(0, 0);
    for (int step = 0; step < morphingReach; ++step) reach = dilated(reach) & solid;
    return reach;
  }
};

/// Calls join(j) for each earlier pixel j of another cluster that is one hop from pixel i.
template <class IsForeign, class Join>
PIXRECO_HOST_DEVICE void forEachBridged(const SortedPixels& pixels, std::uint32_t i, ModuleShape shape,
                                        IsForeign isForeign, Join join) {
  using Window = MorphingWindow;
  if (!pixels.pixelStatus(i)) return;
  const Key key = pixels.keys[i];
  const auto forEachAround = [&](int radius, int lastColumn, std::uint32_t to, auto use) {
    for (int column = -radius; column <= lastColumn; ++column) {
      const Key middle = key + column * columnStep;
      pixels.forEachIn(middle - radius, middle + radius, to,
                       [&](std::uint32_t j) { use(j, pixels.keys[j] - middle, column); });
    }
  };

  bool anyForeign = false;
  forEachAround(morphingReach, 0, i, [&](std::uint32_t j, int, int) { anyForeign = anyForeign || isForeign(j); });
  if (!anyForeign) return;

  Window::Cells lit = 0;
  forEachAround(Window::radius, Window::radius, pixels.end,
                [&](std::uint32_t, int row, int column) { lit |= Window::cell(row, column); });
  const Window::Cells reach = Window::reached(lit, key, shape);
  forEachAround(morphingReach, 0, i, [&](std::uint32_t j, int row, int column) {
    if ((reach & Window::cell(row, column)) != 0 && isForeign(j)) join(j);
  });
}

}  // namespace pixreco::gpuClustering
