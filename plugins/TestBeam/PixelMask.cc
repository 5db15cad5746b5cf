#include "PixelMask.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace pixreco::testBeam {

void leaveOutMasked(const detail::MaskedPixels& masked, Findings& findings) {
  for (const detail::PixelName& pixel : masked.pixels) {
    if (pixel.module >= findings.planes.size() || masked.wholeModules.contains(pixel.module)) continue;
    findings.sums.planes[pixel.module].pixels.clear(pixel.column, pixel.row);
    ++findings.maskedPixels;
  }
  for (const std::uint32_t plane : masked.wholeModules) {
    if (plane >= findings.planes.size()) continue;
    const ModuleGeometry& module = findings.planes[plane].module;
    findings.sums.planes[plane].pixels = CountMap(module.y.pixels, module.x.pixels);
    findings.maskedPixels += module.y.pixels * module.x.pixels;
  }
}

void findHotPixels(Findings& findings) {
  std::uint64_t pixelsInAll = 0;
  for (const PlaneSums& plane : findings.sums.planes) pixelsInAll += plane.pixels.counts().size();

  monitoring::HotPixelSearch search(pixelsInAll);
  std::vector<std::uint64_t> counts;
  for (std::uint32_t plane = 0; plane < findings.planes.size(); ++plane) {
    const std::span<const std::uint32_t> map = findings.sums.planes[plane].pixels.counts();
    counts.assign(map.begin(), map.end());
    search.searchModule(plane, findings.planes[plane].module.x.pixels, counts);
  }
  findings.hotPixels = search.found();
  findings.hitsSureToBeHot = search.digisSureToBeFound();
}

std::string maskText(std::vector<monitoring::HotPixel> hot, const detail::MaskedPixels& masked) {
  for (const detail::PixelName& pixel : masked.pixels) hot.push_back({pixel.module, pixel.row, pixel.column});
  std::ranges::sort(
      hot, {}, [](const monitoring::HotPixel& pixel) { return std::tuple(pixel.module, pixel.row, pixel.column); });
  std::string text = monitoring::noisyPixelsCsv(hot);
  for (const std::uint32_t plane : masked.wholeModules) text += fmt::format("{},,\n", plane);
  return text;
}

}  // namespace pixreco::testBeam
