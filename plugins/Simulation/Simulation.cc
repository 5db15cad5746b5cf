#include <cstring>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>

#include "SimulatedSource.h"

namespace pixreco::simulation {
namespace {

/// The inverse of the Run 2 calibration.
std::uint8_t digitise(const Deposit& pixel, const Gains& gains) {
  constexpr SiPixelClusterThresholds run2;
  const double vcal = pixel.module < phase1::innermostModules
                          ? (pixel.charge - run2.vCaltoElectronOffset_L1) / run2.vCaltoElectronGain_L1
                          : (pixel.charge - run2.vCaltoElectronOffset) / run2.vCaltoElectronGain;
  const int codes = gains.codes()[Gains::cellOf(pixel.module, pixel.row, pixel.column)];
  const double adc = vcal / gains.scale().gain(codes) + gains.scale().pedestal(codes);
  return adc > 0 ? static_cast<std::uint8_t>(std::round(std::min(adc, 255.))) : 0;
}

/// Wraps a FED's words in a header and a trailer, padded to 64 bits.
void addFragment(std::uint32_t fed, std::uint64_t event, std::span<const Cabling::Word> words,
                 TableBuilder<FedFragments> fragments, TableBuilder<FedBytes> bytes) {
  const std::uint64_t length = 2 + (words.size() + 1) / 2;
  const std::uint64_t header = 0x51ULL << 56 | (event & 0xFF'FFFF) << 32 | fed << 8,
                      trailer = 0xAULL << 60 | length << 32;
  const std::uint32_t offset = bytes.rows(), size = 8 * length;
  std::uint8_t* out = &bytes.resize(std::size_t{offset} + size).byte(offset);
  std::memset(out, 0, size);
  std::memcpy(out, &header, 8);
  for (std::size_t i = 0; i < words.size(); ++i) std::memcpy(out + 8 + 4 * i, &words[i].bits, 4);
  std::memcpy(out + size - 8, &trailer, 8);
  fragments.append({fed, offset, size});
}

}  // namespace

class Simulation : public SimulatedSource {
 public:
  Simulation() : SimulatedSource({.pileUp = 50, .density = 10.7, .threshold = 1500}) {}

  Output<FedFragments> fragments{this, "fragments", "Where each FED's fragment is"};
  Output<FedBytes> bytes{this, "bytes", "The fragments"};
  Output<SimHits> truth{this, "truth", truthHelp};
  Output<Directions> directions{this, "directions", directionsHelp};

  Condition<Cabling> cabling{this};
  Condition<Gains> gains{this};

  std::optional<SourceEvent> next() override {
    constexpr double bytesPerParticle = 440;  // of the density
    return SourceEvent{idOf(++number_), static_cast<std::size_t>(bytesPerParticle * *density * (*pileUp + 1))};
  }

  void produce(Event& event) const {
    if (event[geometry].sensors() != Geometry::Sensors::Phase1)
      throw std::runtime_error("this is no Phase-1 geometry; use Phase2Simulation");
    std::vector<Cabling::Word> words;
    for (const Deposit& pixel : simulate(event, event.make(truth), event.make(directions))) {
      if (const auto word = event[cabling].pack(pixel.module, pixel.row, pixel.column, digitise(pixel, event[gains])))
        words.push_back(*word);
    }
    // As a detector sends them: by link, chip and address.
    std::ranges::sort(words, {}, [](const Cabling::Word& word) { return std::uint64_t{word.fed} << 32 | word.bits; });
    for (const std::uint32_t fed : event[cabling].fedIds()) {
      addFragment(fed, event.id().event, std::ranges::equal_range(words, fed, {}, &Cabling::Word::fed),
                  event.make(fragments), event.make(bytes));
    }
  }

 private:
  std::uint64_t number_ = 0;
};
PIXRECO_MODULE(Simulation, "Simulates raw data of the Phase-1 detector, without end");

}  // namespace pixreco::simulation
