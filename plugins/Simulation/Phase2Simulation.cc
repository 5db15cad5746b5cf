#include <deque>
#include <mutex>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>

#include "SimulatedSource.h"

namespace pixreco::simulation {
namespace {

/// The inverse of the default Phase-2 calibration, in four bits.
std::uint16_t digitise(double charge) {
  constexpr auto readout = SiPixelClusterThresholds::phase2();
  constexpr double kink = readout.phase2KinkADC,
                   slope = (readout.phase2ReadoutMode - 1) * (readout.phase2ReadoutMode - 1);
  const double counts = (charge - readout.phase2DigiBaseline) / readout.electronPerADCGain;
  return static_cast<std::uint16_t>(std::clamp(counts < kink ? counts : kink + (counts - kink) / slope, 0., 15.));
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

  void beginJob(const JobInfo& job) override {
    while (held_.size() < *cycle) held_.emplace_back(job.hostMemory());
  }

  std::optional<SourceEvent> next() override {
    constexpr double bytesPerParticle = 1300;  // of the density
    if (!held_.empty()) number_ %= held_.size();
    return SourceEvent{idOf(++number_), static_cast<std::size_t>(bytesPerParticle * *density * (*pileUp + 1))};
  }

  void produce(Event& event) const {
    if (held_.empty()) return fill(event, event.make(pixels), event.make(truth), event.make(directions));
    Held& held = held_[event.id().event - 1];
    std::call_once(held.made,
                   [&] { fill(event, held.pixels.builder(), held.truth.builder(), held.directions.builder()); });
    event.borrow(pixels, held.pixels.view());
    event.borrow(truth, held.truth.view());
    event.borrow(directions, held.directions.view());
  }

 private:
  /// An event that is made when it is first needed, by whichever stream that is.
  struct Held {
    explicit Held(Memory memory) : arena(memory) {}

    std::once_flag made;
    Arena arena;
    HostTable<Pixels> pixels{arena};
    HostTable<SimHits> truth;
    HostTable<Directions> directions;
  };

  void fill(const Event& event, TableBuilder<Pixels> lit, TableBuilder<SimHits> crossings,
            TableBuilder<Directions> leading) const {
    const std::vector<Deposit> deposits = simulate(event, crossings, leading);
    const View<Pixels> rows = lit.resize(deposits.size());
    for (std::size_t i = 0; i < deposits.size(); ++i)
      rows.set(i, {deposits[i].module, deposits[i].row, deposits[i].column, digitise(deposits[i].charge)});
  }

  mutable std::deque<Held> held_;
  std::uint64_t number_ = 0;
};
PIXRECO_MODULE(Phase2Simulation,
               "Simulates the pixels of the Phase-2 detector, or of another with barrels and disks, without end");

}  // namespace pixreco::simulation
