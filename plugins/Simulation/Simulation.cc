#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>

#include "RadixSort.h"
#include "SimulatedSource.h"

namespace pixreco::simulation {
namespace {

/// The ADC count that the Run 2 calibration would turn into the pixel's charge.
std::uint8_t phase1Adc(const Signal& pixel, const Gains& gains) {
  constexpr SiPixelClusterThresholds run2;
  constexpr double highestAdc = 255;
  const bool inLayer1 = pixel.module < phase1::innermostModules;
  const double offset = inLayer1 ? run2.vCaltoElectronOffset_L1 : run2.vCaltoElectronOffset;
  const double electronsPerVcal = inLayer1 ? run2.vCaltoElectronGain_L1 : run2.vCaltoElectronGain;
  const double vcal = (pixel.charge - offset) / electronsPerVcal;

  const int codes = gains.codes()[Gains::cellOf(pixel.module, pixel.row, pixel.column)];
  const double adc = vcal / gains.scale().gain(codes) + gains.scale().pedestal(codes);
  return adc > 0 ? static_cast<std::uint8_t>(std::round(std::min(adc, highestAdc))) : 0;
}

/// Wraps a FED's 32-bit words in a header and a trailer. A fragment's length is counted in units of 64 bits.
///
///     header:   | 5 63-60 | trigger type 59-56 | event 55-32  | FED 19-8 |
///     words, and a zero word if their number is odd
///     trailer:  | A 63-60 |                    | length 55-32 |
void addFragment(std::uint32_t fed, std::uint64_t event, std::span<const Cabling::Word> words,
                 TableBuilder<FedFragments> fragments, TableBuilder<FedBytes> bytes) {
  constexpr std::uint64_t headerMark = 0x5;
  constexpr std::uint64_t trailerMark = 0xA;
  constexpr std::uint64_t physicsTrigger = 1;
  constexpr std::uint64_t eventMask = 0xFF'FFFF;

  const std::uint64_t length = 1 + (words.size() + 1) / 2 + 1;
  const std::uint64_t header = headerMark << 60 | physicsTrigger << 56 | (event & eventMask) << 32 | fed << 8;
  const std::uint64_t trailer = trailerMark << 60 | length << 32;

  const std::uint32_t offset = bytes.rows();
  const std::uint32_t size = length * sizeof(std::uint64_t);
  const View<FedBytes> allBytes = bytes.resize(std::size_t{offset} + size);
  std::uint8_t* const start = &allBytes.byte(offset);
  std::memset(start, 0, size);
  std::memcpy(start, &header, sizeof header);
  std::uint8_t* next = start + sizeof header;
  for (const Cabling::Word& word : words) {
    std::memcpy(next, &word.bits, sizeof word.bits);
    next += sizeof word.bits;
  }
  std::memcpy(start + size - sizeof trailer, &trailer, sizeof trailer);
  fragments.append({fed, offset, size});
}

/// A FED sends its words by link, chip and address, which is the order of their bits above the ADC count.
constexpr auto placeInEvent = [](const Cabling::Word& word) {
  constexpr int adcBits = 8;
  return (word.fed - phase1::firstFed) << (32 - adcBits) | word.bits >> adcBits;
};

void checkIsPhase1(const Geometry& geometry) {
  if (geometry.sensors() != Geometry::Sensors::Phase1)
    throw std::runtime_error("this is no Phase-1 geometry; use Phase2Simulation");
  // The gains and the cabling are looked up by module.
  if (geometry.modules().size() > phase1::modules) {
    throw std::runtime_error(fmt::format("the geometry has {} modules, but the Phase-1 read-out only {}",
                                         geometry.modules().size(), phase1::modules));
  }
}

}  // namespace

class Simulation : public SimulatedSource {
 public:
  Simulation() : SimulatedSource({.pileUp = 50, .density = 10.7, .threshold = 1500}) {}

  Output<FedFragments> fragments{this, "fragments", "Where each FED's fragment is"};
  Output<FedBytes> bytes{this, "bytes", "The fragments"};
  TruthOutputs truth{this};
  Output<Directions> directions{this, "directions", directionsHelp};

  Condition<Cabling> cabling{this};
  Condition<Gains> gains{this};

  std::optional<SourceEvent> next() override {
    constexpr double bytesPerParticle = 52;
    constexpr double bytesOfAllPixels = 4. * phase1::modules * phase1::rows * phase1::columns;
    ++lastEvent_;
    return SourceEvent{idOf(lastEvent_), expectedBytes(bytesPerParticle, bytesOfAllPixels)};
  }

  void produce(Event& event) const {
    checkIsPhase1(event[geometry]);
    const std::vector<Signal> pixels = simulate(event, truth.make(event), event.make(directions));
    const Gains& calibration = event[gains];
    const Cabling& cables = event[cabling];

    std::vector<Cabling::Word> words;
    words.reserve(pixels.size());
    for (const Signal& pixel : pixels) {
      const std::uint8_t adc = phase1Adc(pixel, calibration);
      const std::optional<Cabling::Word> word = cables.pack(pixel.module, pixel.row, pixel.column, adc);
      if (word) words.push_back(*word);
    }

    radixSort(std::span(words), placeInEvent);
    for (const std::uint32_t fed : cables.fedIds()) {
      const auto wordsOfFed = std::ranges::equal_range(words, fed, {}, &Cabling::Word::fed);
      addFragment(fed, event.id().event, wordsOfFed, event.make(fragments), event.make(bytes));
    }
  }

 private:
  std::uint64_t lastEvent_ = 0;
};
PIXRECO_MODULE(Simulation, "Simulates raw data of the Phase-1 detector, without end");

}  // namespace pixreco::simulation
