#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/algorithm/Loops.h>
#include <pixreco/DataFormats/algorithm/Math.h>
#include <pixreco/framework/Module.h>

#include "TrackPairs.h"

using namespace pixreco;

struct FoundPair {
  std::uint32_t event;
  std::uint32_t place;  // Among the pairs of its event, in an order that depends on timing.
  TrackPairs::Row rows;
};

struct OppositeTracks : Module {
  Input<Tracks> tracks{this, "tracks", "The tracks to combine"};
  Parameter<float> maxDz{this, "maxDz", 0.1F, "The largest distance in z, in cm"};
  Output<TrackPairs> pairs{this, "pairs", "Tracks of opposite charge that begin close together"};

  template <class Events>  // It is Event on the host and Batch on the GPU.
  void produce(Events& events) const {
    auto& work = events.workspace();
    const BatchRows all(events[tracks]);
    const float limit = *maxDz;

    // Collect the pairs in a private table, and count them for each event.
    const auto found = work.template temporary<FoundPair>(all.capacity());
    const auto pairsOfEvent = work.zeros(work.events());
    forEachRow(work, all, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
      const std::uint32_t event = all.eventOf(row);
      const View<const Tracks> own = all[event];
      const std::uint32_t first = row - all.begin(event);
      for (std::uint32_t second = 0; second < own.rows(); ++second) {
        const bool opposite = own.charge(first) > 0 && own.charge(second) < 0;
        if (!opposite || math::abs(own.zip(first) - own.zip(second)) > limit) continue;
        const std::uint32_t place = atomic::add(pairsOfEvent[event], 1);  // It gives the count before the addition.
        found.append({event, place, {first, second}});
      }
    });

    // Give the output that many rows, and gather the pairs of each event.
    const BatchRows<TrackPairs> output = layOut(work, events.makeGrowing(pairs, all.capacity()), pairsOfEvent);
    const auto gathered = work.template array<TrackPairs::Row>(output.capacity());
    forEachRow(work, found, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
      output.partOf(gathered, found[row].event)[found[row].place] = found[row].rows;
    });

    // Sort them, so that the result does not depend on timing.
    const auto spare = work.template array<TrackPairs::Row>(output.capacity());
    forEachEvent(work, [=] PIXRECO_HOST_DEVICE(const Team& team, std::uint32_t event) {
      const std::span<TrackPairs::Row> own = output.partOf(gathered, event);
      team.sort(own, output.partOf(spare, event), [](TrackPairs::Row a, TrackPairs::Row b) {
        return a.positive != b.positive ? a.positive < b.positive : a.negative < b.negative;
      });
      team.forEach(own.size(), [&](std::uint32_t row) { output[event].set(row, own[row]); });
    });
  }
};
PIXRECO_MODULE(OppositeTracks, "Lists the pairs of tracks that could come from the decay of a neutral particle");
