#include <numeric>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/DetSets.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

class DigisFromSoA : public Module {
 public:
  Input<Digis> soaDigis{this, "clusters", "Digis with their cluster numbers"};
  Input<Clusters> soaClusters{this, "clusters", "Their clusters"};
  Input<ModuleClusters> modules{this, "clusters", "Where each module's clusters begin"};
  Input<FedErrors> soaErrors{this, "clusters", "The unpacker's errors"};

  Parameter<std::vector<std::uint32_t>> trackingTypes{
      this, "errorList", {29}, "Error types that put a detector in trackingErrors", between(25, 40)};
  Parameter<std::vector<std::uint32_t>> userTypes{
      this, "userErrorList", {40}, "Error types that put a detector in userErrors", between(25, 40)};

  Output<DetDigis> digis{this, "digis", "The pixels of kept clusters, by detector"};
  Output<DetClusters> clusters{this, "clusters", "Clusters by detector, sorted by lowest row"};
  Output<ClusterPixels> pixels{this, "pixels", "The pixels of each of those clusters"};
  Output<DetErrors> errors{this, "errors", "Errors by detector"};
  Output<DetIds> trackingErrors{this, "trackingErrors", "Detectors with an error in errorList"};
  Output<DetIds> userErrors{this, "userErrors", "Detectors with an error in userErrorList"};
  Output<DisabledChannels> disabledChannels{this, "disabledChannels", "A link for each error 25"};

  Condition<Cabling> cabling{this, optional};  // only raw data have an error 25

  void produce(Event& event) const {
    listDigis(event);
    listClusters(event);
    listErrors(event);
  }

 private:
  struct Work {
    std::vector<std::uint64_t> order;  // a sort key in the upper half, a row in the lower
    std::vector<std::uint32_t> rawIdOfHit, nextPixelOfHit, hits;
  };
  Scratch<Work> work_{this};

  /// Calls use(row) in ascending order of id, and stably, for the rows that are wanted.
  template <class Wanted, class Use>
  void forEachById(const Event& event, std::span<const std::uint32_t> ids, Wanted wanted, Use use) const {
    std::vector<std::uint64_t>& order = event[work_].order;
    order.clear();
    for (std::uint32_t row = 0; row < ids.size(); ++row) {
      if (wanted(row)) order.push_back(std::uint64_t{ids[row]} << 32 | row);
    }
    std::ranges::sort(order);
    for (const std::uint64_t entry : order) use(static_cast<std::uint32_t>(entry));
  }

  void listDigis(Event& event) const {
    const View<const Digis> all = event[soaDigis];
    const TableBuilder<DetDigis> kept = event.make(digis);
    forEachById(
        event, all.rawIdArr(), [&](std::uint32_t i) { return all.clus(i) >= 0; },
        [&](std::uint32_t i) {
          kept.append(
              {all.rawIdArr(i), all.xx(i), all.yy(i), static_cast<std::uint16_t>(PackedDigi{all.pdigi(i)}.adc())});
        });
  }

  void listClusters(Event& event) const {
    const View<const Digis> all = event[soaDigis];
    const View<const Clusters> found = event[soaClusters];
    const View<const ModuleClusters> starts = event[modules];
    const auto forEachKeptDigi = [&](auto use) {
      for (std::uint32_t i = 0; i < all.rows(); ++i) {
        if (all.clus(i) >= 0) use(i, starts.clusModuleStart(all.moduleInd(i)) + all.clus(i));
      }
    };
    Work& work = event[work_];
    work.rawIdOfHit.resize(found.rows());
    work.nextPixelOfHit.resize(found.rows());
    work.hits.resize(found.rows());
    forEachKeptDigi([&](std::uint32_t digi, std::uint32_t hit) { work.rawIdOfHit[hit] = all.rawIdArr(digi); });
    std::iota(work.hits.begin(), work.hits.end(), 0);
    std::ranges::sort(work.hits, {},
                      [&](std::uint32_t hit) { return std::tuple(work.rawIdOfHit[hit], found.minRow(hit), hit); });

    const View<DetClusters> sorted = event.make(clusters).resize(found.rows());
    std::uint32_t pixelCount = 0;
    for (std::uint32_t i = 0; i < sorted.rows(); ++i) {
      const std::uint32_t hit = work.hits[i];
      const Clusters::Row c = found[hit];
      sorted.set(i, {work.rawIdOfHit[hit], hit - starts.clusModuleStart(c.detectorIndex), hit, pixelCount, c.size,
                     c.charge, c.minRow, c.maxRow, c.minCol, c.maxCol, 0, 0});
      work.nextPixelOfHit[hit] = std::exchange(pixelCount, pixelCount + c.size);
    }
    const View<ClusterPixels> members = event.make(pixels).resize(pixelCount);
    forEachKeptDigi([&](std::uint32_t digi, std::uint32_t hit) {
      members.set(work.nextPixelOfHit[hit]++, {all.xx(digi), all.yy(digi), all.adc(digi)});
    });
    for (std::uint32_t i = 0; i < sorted.rows(); ++i) {
      const View<ClusterPixels> own = members.slice(sorted.firstPixel(i), sorted.size(i));
      sorted.x(i) = barycentre(own.row(), own.charge());
      sorted.y(i) = barycentre(own.column(), own.charge());
    }
  }

  /// Without any charge, all pixels weigh the same.
  static float barycentre(std::span<const std::uint16_t> positions, std::span<const std::uint16_t> charges) {
    const auto charge = std::accumulate(charges.begin(), charges.end(), std::uint64_t{0});
    std::uint64_t moment = 0;
    for (std::size_t i = 0; i < positions.size(); ++i)
      moment += std::uint64_t{positions[i]} * (charge > 0 ? charges[i] : 1);
    return static_cast<float>(
        static_cast<double>(moment) / static_cast<double>(charge > 0 ? charge : positions.size()) + 0.5);
  }

  void listErrors(Event& event) const {
    const View<const FedErrors> all = event[soaErrors];
    forEachById(
        event, all.rawId(), [](std::uint32_t) { return true; },
        [&](std::uint32_t i) {
          const FedErrors::Row error = all[i];
          event.make(errors).append({error.rawId, error.fed, error.type, error.word});
          if (error.rawId == noDetector) return;
          if (std::ranges::count(*trackingTypes, error.type) > 0) addOnce(event.make(trackingErrors), error.rawId);
          if (std::ranges::count(*userTypes, error.type) > 0) addOnce(event.make(userErrors), error.rawId);
          if (error.type != static_cast<std::uint32_t>(FedErrorType::MaskedChannel)) return;
          const auto link = static_cast<std::uint16_t>(error.word >> 26);
          const std::span<const Cabling::Chip> chips = event[cabling].chipsOnLink(error.fed, link);
          if (chips.empty()) return;
          const auto [lowest, highest] = std::ranges::minmax(chips, {}, &Cabling::Chip::number);
          event.make(disabledChannels)
              .append({error.rawId, error.fed, link, static_cast<std::uint16_t>(lowest.number),
                       static_cast<std::uint16_t>(highest.number)});
        });
  }

  static void addOnce(TableBuilder<DetIds> ascending, std::uint32_t rawId) {
    if (ascending.rows() == 0 || ascending.view().rawId().back() != rawId) ascending.append({rawId});
  }
};
PIXRECO_MODULE(DigisFromSoA, "Sorts digis, clusters and errors by detector id, as CMSSW's DetSetVector has them");

}  // namespace pixreco
