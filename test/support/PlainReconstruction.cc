#include "PlainReconstruction.h"

#include "plain/Steps.h"

namespace pixreco::test {
namespace {

bool readsOneOf(const Cabling& cabling, std::uint32_t fed, const std::set<std::uint16_t>& modules) {
  for (const Cabling::Chip& chip : cabling.chips()) {
    if (chip.fed == fed && modules.contains(chip.module)) return true;
  }
  return false;
}

}  // namespace

ClusterOptions PlainOptions::forLibrary() const {
  std::vector<PixelAddress> noisyPixels;
  for (const auto& [module, row, column] : noisy) {
    noisyPixels.push_back(
        {static_cast<std::uint16_t>(module), static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(column)});
  }
  const std::vector<std::uint16_t> morphedModules(morphing.begin(), morphing.end());
  return {useQuality, removeDuplicates, ModuleSet(morphedModules), PixelSet(noisyPixels)};
}

Tables plainReconstruction(const Detector& detector, const RawEvent& event, const PlainOptions& options) {
  Tables out;
  for (const std::uint32_t fed : detector.cabling.fedIds()) {
    if (options.region && !readsOneOf(detector.cabling, fed, *options.region)) continue;
    for (std::uint32_t i = 0; i < event.fragments().rows(); ++i) {
      const FedFragments::Row fragment = event.fragments()[i];
      if (fragment.fed != fed) continue;
      plain::unpackFragment(out, detector, options, fed, event.bytes().byte().subspan(fragment.offset, fragment.size));
    }
  }
  plain::makeClusters(out, detector.geometry, options);
  plain::makeAzimuthIndex(out, detector.geometry);
  return out;
}

Tables plainReconstruction(const Geometry& geometry, const std::vector<Pixels::Row>& pixels,
                           const PlainOptions& options) {
  Tables out;
  for (const Pixels::Row& pixel : pixels) {
    plain::calibratePhase2(out, options, pixel, geometry.modules()[pixel.module].detId);
  }
  plain::makeClusters(out, geometry, options);
  plain::makeAzimuthIndex(out, geometry);
  return out;
}

}  // namespace pixreco::test
