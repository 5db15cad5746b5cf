#include <algorithm>
#include <deque>
#include <mutex>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>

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

}  // namespace

class Phase2Simulation : public SimulatedSource {
 public:
  Phase2Simulation() : SimulatedSource({.pileUp = 200, .density = 15.5, .threshold = 1000}) {}

  Output<Pixels> pixels{this, "pixels", "The pixels over the threshold"};
  Output<SimHits> truth{this, "truth", truthHelp};
  Output<Directions> directions{this, "directions", directionsHelp};

  Parameter<std::uint32_t> cycle{
      this, "cycle", 0, "Keep this many events in memory and repeat them; 0 for new ones always", between(0, 10000)};

  /// Once the events of a cycle are made, they are only lent out.
  bool needsCores() const override { return *cycle == 0; }

  void beginJob(const JobInfo& job) override {
    while (held_.size() < *cycle) held_.emplace_back(job.hostMemory());
  }

  std::optional<SourceEvent> next() override {
    constexpr double bytesPerDensity = 1300;
    if (lastEvent_ == held_.size()) lastEvent_ = 0;  // The cycle begins again.
    ++lastEvent_;
    return SourceEvent{idOf(lastEvent_), expectedBytes(bytesPerDensity)};
  }

  void produce(Event& event) const {
    if (held_.empty()) {
      fill(event, event.make(pixels), event.make(truth), event.make(directions));
      return;
    }
    HeldEvent& held = held_[event.id().event - 1];
    std::call_once(held.made,
                   [&] { fill(event, held.pixels.builder(), held.truth.builder(), held.directions.builder()); });
    event.borrow(pixels, held.pixels.view());
    event.borrow(truth, held.truth.view());
    event.borrow(directions, held.directions.view());
  }

 private:
  /// An event of the cycle. The first stream that needs it makes it.
  struct HeldEvent {
    explicit HeldEvent(Memory memory) : arena(memory) {}

    std::once_flag made;
    Arena arena;
    HostTable<Pixels> pixels{arena};
    HostTable<SimHits> truth;
    HostTable<Directions> directions;
  };

  void fill(const Event& event, TableBuilder<Pixels> pixelTable, TableBuilder<SimHits> truthTable,
            TableBuilder<Directions> directionTable) const {
    const std::vector<Deposit> deposits = simulate(event, truthTable, directionTable);
    const View<Pixels> rows = pixelTable.resize(deposits.size());
    for (std::size_t i = 0; i < deposits.size(); ++i) {
      const Deposit& pixel = deposits[i];
      rows.set(i, {pixel.module, pixel.row, pixel.column, phase2Adc(pixel.charge)});
    }
  }

  mutable std::deque<HeldEvent> held_;
  std::uint64_t lastEvent_ = 0;
};
PIXRECO_MODULE(Phase2Simulation,
               "Simulates the pixels of the Phase-2 detector, or of another with barrels and disks, without end");

}  // namespace pixreco::simulation
