#include <numeric>
#include <random>

#include <pixreco/conditions/IdealDetector.h>

namespace pixreco::ideal {
namespace {

/// The inner layers are busier, so their modules have more links.
std::uint32_t linksOfModuleIn(std::uint32_t layer) {
  if (layer == 0) return 8;
  if (layer == 1) return 4;
  return 2;
}

}  // namespace

Cabling phase1Cabling() {
  constexpr std::uint32_t fedsUsed = 108;
  std::vector<std::uint32_t> fedIds(fedsUsed);
  std::iota(fedIds.begin(), fedIds.end(), phase1::firstFed);

  // The modules are dealt out to the FEDs in turn, so that all FEDs get a similar load.
  const Geometry geometry = phase1Geometry();
  std::vector<std::uint32_t> linksUsed(fedsUsed);
  std::vector<Cabling::Chip> chips;
  std::uint32_t fed = 0;
  for (std::uint32_t module = 0; module < phase1::modules; ++module) {
    const ModuleGeometry& place = geometry.modules()[module];
    const std::uint32_t links = linksOfModuleIn(place.layer);
    const std::uint32_t chipsOnLink = phase1::chipsPerModule / links;
    while (linksUsed[fed] + links > phase1::linksPerFed) fed = (fed + 1) % fedsUsed;
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      chips.push_back({.fed = fedIds[fed],
                       .link = linksUsed[fed] + chip / chipsOnLink + 1,
                       .roc = chip % chipsOnLink + 1,
                       .detId = place.detId,
                       .module = module,
                       .number = chip});
    }
    linksUsed[fed] += links;
    fed = (fed + 1) % fedsUsed;
  }
  return {std::move(fedIds), std::move(chips)};
}

Gains phase1Gains() {
  // The gains scatter around 3.2, and the pedestals around 15. An ADC count is then about 150 electrons.
  std::minstd_rand random;  // It has the default seed, so the gains are the same every time.
  std::vector<std::uint16_t> codes(Gains::cells);
  for (std::uint16_t& code : codes) {
    const std::uint32_t bits = random();
    const std::uint32_t gainCode = 73 + bits % 16;
    const std::uint32_t pedestalCode = 11 + (bits / 16) % 8;
    code = gainCode | (pedestalCode << 8);
  }
  return {{.minPedestal = 0, .pedestalStep = 1, .minGain = 0, .gainStep = 0.04F, .deadFlag = 255, .noisyFlag = 254},
          std::move(codes)};
}

}  // namespace pixreco::ideal
