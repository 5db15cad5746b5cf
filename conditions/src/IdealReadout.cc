#include <numeric>
#include <random>

#include <pixreco/conditions/IdealDetector.h>

namespace pixreco::ideal {

Cabling phase1Cabling() {
  constexpr std::uint32_t fedsUsed = 108;
  std::vector<std::uint32_t> fedIds(fedsUsed), linksUsed(fedsUsed);
  std::iota(fedIds.begin(), fedIds.end(), phase1::firstFed);

  // Modules are dealt out in turn, so that all FEDs get a like load. Busier layers have more links.
  const Geometry geometry = phase1Geometry();
  std::vector<Cabling::Chip> chips;
  for (std::uint32_t module = 0, fed = 0; module < phase1::modules; ++module, fed = (fed + 1) % fedsUsed) {
    const ModuleGeometry& place = geometry.modules()[module];
    const std::uint32_t links = place.layer == 0 ? 8 : place.layer == 1 ? 4 : 2;
    const std::uint32_t onLink = phase1::chipsPerModule / links;
    while (linksUsed[fed] + links > phase1::linksPerFed) fed = (fed + 1) % fedsUsed;
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      chips.push_back({fedIds[fed], linksUsed[fed] + chip / onLink + 1, chip % onLink + 1, place.detId, module, chip});
    }
    linksUsed[fed] += links;
  }
  return {std::move(fedIds), std::move(chips)};
}

Gains phase1Gains() {
  // A gain of 3.2 and a pedestal of 15, each with some scatter: an ADC count is about 150 electrons.
  std::minstd_rand random;  // unseeded: the same gains every time
  std::vector<std::uint16_t> codes(Gains::cells);
  for (std::uint16_t& code : codes) {
    const std::uint32_t bits = random();
    code = (73 + bits % 16) | (11 + bits / 16 % 8) << 8;
  }
  return {{.minPedestal = 0, .pedestalStep = 1, .minGain = 0, .gainStep = 0.04F, .deadFlag = 255, .noisyFlag = 254},
          std::move(codes)};
}

}  // namespace pixreco::ideal
