#include <bitset>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/DataFormats/Region.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

/// The link bounds a GPU's rate, so a region makes it faster only if the other FEDs never cross.
struct SelectFeds : Module {
  using Feds = std::bitset<phase1::feds>;

  Input<FedFragments> allFragments{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> allBytes{this, "raw", "The bytes that hold them"};
  Input<Region> region{this, "region", "The modules that are wanted"};
  Output<FedFragments> fragments{this, "fragments", "The FEDs that read any of them"};
  Output<FedBytes> bytes{this, "bytes", "Their bytes"};

  Condition<Cabling> cabling{this};
  Condition<std::vector<Feds>> fedsOfModule{this, [this](const Conditions& known) {
                                              std::vector<Feds> feds(phase1::modules);
                                              for (const Cabling::Chip& chip : known[cabling].chips())
                                                feds[chip.module].set(chip.fed - phase1::firstFed);
                                              return feds;
                                            }};

  void produce(Event& event) const {
    Feds wanted;
    const std::vector<Feds>& feds = event[fedsOfModule];
    for (const std::uint16_t module : event[region].module()) {
      if (module < phase1::modules) wanted |= feds[module];
    }
    const View<const FedFragments> all = event[allFragments];
    const TableBuilder<FedBytes> kept = event.make(bytes);
    for (std::uint32_t i = 0; i < all.rows(); ++i) {
      const auto [fed, offset, size] = all[i];
      if (fed - phase1::firstFed >= phase1::feds || !wanted[fed - phase1::firstFed]) continue;
      if (std::uint64_t{offset} + size > event[allBytes].rows()) continue;  // as the unpacker does
      const std::uint32_t end = kept.rows();
      std::ranges::copy(event[allBytes].byte().subspan(offset, size), &kept.resize(std::size_t{end} + size).byte(end));
      event.make(fragments).append({fed, end, size});
    }
  }
};
PIXRECO_MODULE(SelectFeds, "Keeps only the FEDs that a region needs, so that less is copied to the GPU");

}  // namespace pixreco
