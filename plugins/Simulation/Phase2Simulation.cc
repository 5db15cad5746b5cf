#include <algorithm>
#include <deque>
#include <mutex>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>

#include "RadixSort.h"
#include "SimulatedSource.h"

namespace pixreco::simulation {
namespace {

/// The ADC count that the default Phase-2 calibration would turn into this charge.
std::uint16_t phase2Adc(double charge) {
  constexpr auto readout = SiPixelClusterThresholds::phase2();
  constexpr double highestAdc = 15;
  // Above the kink, a count stands for this many times more charge.
  constexpr double kink = readout.phase2KinkADC;
  constexpr double slopeAboveKink = (readout.phase2ReadoutMode - 1) * (readout.phase2ReadoutMode - 1);

  const double linear = (charge - readout.phase2DigiBaseline) / readout.electronPerADCGain;
  const double adc = linear < kink ? linear : kink + (linear - kink) / slopeAboveKink;
  return static_cast<std::uint16_t>(std::clamp(adc, 0., highestAdc));
}

/// Sorts the signals of each module by column, and then by row.
void sortWithinModules(std::span<Signal> signals) {
  while (!signals.empty()) {
    const std::span<Signal> ofModule = std::ranges::equal_range(signals, signals.front().module, {}, &Signal::module);
    radixSort(ofModule, [](const Signal& signal) { return signal.column * Geometry::maxPixels + signal.row; });
    signals = signals.subspan(ofModule.size());
  }
}

}  // namespace

class Phase2Simulation : public SimulatedSource {
 public:
  Phase2Simulation() : SimulatedSource({.pileUp = 200, .density = 15.5, .threshold = 1000}) {}

  Output<Pixels> pixels{this, "pixels", "The pixels over the threshold"};
  TruthOutputs truth{this};
  Output<Directions> directions{this, "directions", directionsHelp};

  Parameter<std::uint32_t> cycle{
      this, "cycle", 0, "Keep this many events in memory and repeat them; 0 for new ones always", between(0, 10000)};

  /// Once the events of a cycle are made, they are only lent out.
  bool needsCores() const override { return *cycle == 0; }

  void beginJob(const JobInfo& job) override {
    SimulatedSource::beginJob(job);
    while (held_.size() < *cycle) held_.emplace_back(job.hostMemory());
  }

  std::optional<SourceEvent> next() override {
    constexpr double bytesPerParticle = 155;
    constexpr double bytesOfAllPixels = 1.4e10;
    if (*cycle > 0 && lastEvent_ == *cycle) lastEvent_ = 0;  // The cycle begins again.
    ++lastEvent_;
    return SourceEvent{idOf(lastEvent_), expectedBytes(bytesPerParticle, bytesOfAllPixels)};
  }

  void produce(Event& event) const {
    if (held_.empty()) {
      fill(event, event.make(pixels), truth.make(event), event.make(directions));
      return;
    }
    HeldEvent& held = held_[event.id().event - 1];
    std::call_once(held.made, [&] { fill(event, held.pixels.builder(), held.truth(), held.directions.builder()); });
    event.borrow(pixels, held.pixels.view());
    event.borrow(truth.simHits, held.simHits.view());
    event.borrow(truth.collisions, held.collisions.view());
    event.borrow(truth.particles, held.particles.view());
    event.borrow(truth.crossings, held.crossings.view());
    event.borrow(directions, held.directions.view());
  }

 private:
  /// An event of the cycle. The first stream that needs it makes it.
  struct HeldEvent {
    explicit HeldEvent(Memory memory) : arena(memory) {}

    TruthBuilders truth() {
      return {simHits.builder(), collisions.builder(), particles.builder(), crossings.builder()};
    }

    std::once_flag made;
    Arena arena;
    HostTable<Pixels> pixels{arena};
    HostTable<SimHits> simHits;
    HostTable<Collisions> collisions;
    HostTable<Particles> particles;
    HostTable<Crossings> crossings;
    HostTable<Directions> directions;
  };

  void fill(const Event& event, TableBuilder<Pixels> pixelTable, const TruthBuilders& truthTables,
            TableBuilder<Directions> directionTable) const {
    std::vector<Signal> signals = simulate(event, truthTables, directionTable);
    sortWithinModules(signals);
    const View<Pixels> rows = pixelTable.resize(signals.size());
    for (std::size_t i = 0; i < signals.size(); ++i) {
      const Signal& pixel = signals[i];
      rows.set(i, {pixel.module, pixel.row, pixel.column, phase2Adc(pixel.charge)});
    }
  }

  mutable std::deque<HeldEvent> held_;
  std::uint64_t lastEvent_ = 0;
};
PIXRECO_MODULE(Phase2Simulation,
               "Simulates the pixels of the Phase-2 detector, or of another with barrels and disks, without end");

}  // namespace pixreco::simulation
