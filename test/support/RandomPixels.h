#pragma once

#include <algorithm>
#include <random>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::test {

inline Pixels::Row pixel(std::uint32_t module, std::uint32_t row, std::uint32_t column, std::uint32_t adc = 150) {
  return {static_cast<std::uint16_t>(module), static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(column),
          static_cast<std::uint16_t>(adc)};
}

/// Patches of every density, which overlap at times and favour the edges and the first and last module. Odd seeds
/// give the pixels in random order.
inline std::vector<Pixels::Row> randomPixels(const Geometry& geometry, unsigned seed, int patches,
                                             std::uint32_t maxAdc) {
  std::mt19937 random(seed);
  const auto place = [&](std::uint32_t range) -> std::uint32_t {
    const bool atAnEnd = random() % 4 == 0;
    if (!atAnEnd) return random() % range;
    return random() % 2 == 0 ? 0 : range - 1;
  };
  std::vector<Pixels::Row> pixels;
  for (int patch = 0; patch < patches; ++patch) {
    const std::uint32_t module = place(geometry.shapes().size());
    const ModuleShape shape = geometry.shapes()[module];
    const std::uint32_t largest = random() % 20 == 0 ? 60 : 8;
    const std::uint32_t percent = 5 + random() % 70;
    const std::uint32_t height = 1 + random() % std::min<std::uint32_t>(largest, shape.rows);
    const std::uint32_t width = 1 + random() % std::min<std::uint32_t>(largest, shape.columns);
    const std::uint32_t top = place(shape.rows - height + 1);
    const std::uint32_t left = place(shape.columns - width + 1);
    for (std::uint32_t cell = 0; cell < height * width; ++cell) {
      if (random() % 100 < percent)
        pixels.push_back(pixel(module, top + cell / width, left + cell % width, random() % (maxAdc + 1)));
    }
  }
  if (seed % 2 == 1) std::shuffle(pixels.begin(), pixels.end(), random);
  return pixels;
}

}  // namespace pixreco::test
