#include <algorithm>
#include <bitset>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/DataFormats/Region.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

/// The link from the host limits a GPU's rate. So a region makes a job faster only if the other FEDs are not copied.
struct SelectFeds : Module {
  /// A bit for each pixel FED, counted from the first.
  using Feds = std::bitset<phase1::feds>;

  Input<FedFragments> allFragments{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> allBytes{this, "raw", "The bytes that hold them"};
  Input<Region> region{this, "region", "The modules that are wanted"};
  Output<FedFragments> fragments{this, "fragments", "The FEDs that read any of them"};
  Output<FedBytes> bytes{this, "bytes", "Their bytes"};

  Condition<Cabling> cabling{this};
  Condition<std::vector<Feds>> fedsOfModule{this, [this](const Conditions& known) { return listFeds(known[cabling]); }};

  static std::vector<Feds> listFeds(const Cabling& map) {
    std::vector<Feds> feds(phase1::modules);
    for (const Cabling::Chip& chip : map.chips()) feds[chip.module].set(chip.fed - phase1::firstFed);
    return feds;
  }

  /// No FED reads a module that the detector lacks.
  Feds wantedFeds(const Event& event) const {
    const std::vector<Feds>& feds = event[fedsOfModule];
    Feds wanted;
    for (const std::uint16_t module : event[region].module()) {
      if (module < phase1::modules) wanted |= feds[module];
    }
    return wanted;
  }

  void produce(Event& event) const {
    const Feds wanted = wantedFeds(event);
    const View<const FedFragments> all = event[allFragments];
    const TableBuilder<FedBytes> kept = event.make(bytes);
    for (std::uint32_t i = 0; i < all.rows(); ++i) {
      const FedFragments::Row fragment = all[i];
      const bool isPixelFed = fragment.fed >= phase1::firstFed && fragment.fed < phase1::firstFed + phase1::feds;
      if (!isPixelFed || !wanted[fragment.fed - phase1::firstFed]) continue;
      const std::span<const std::uint8_t> content = bytesOf(fragment, event[allBytes]);
      const std::uint32_t offset = kept.rows();
      const View<FedBytes> longer = kept.resize(offset + content.size());
      std::ranges::copy(content, longer.byte().begin() + offset);
      event.make(fragments).append({fragment.fed, offset, fragment.size});
    }
  }
};
PIXRECO_MODULE(SelectFeds, "Keeps only the FEDs that a region needs, so that less is copied to the GPU");

}  // namespace pixreco
