#include <pixreco/framework/Module.h>

namespace pixreco {

/// It goes by the event's number and keeps no count, so threads and shards do not change which events pass.
struct Prescale : Filter {
  Parameter<std::uint64_t> every{this, "every", required, "Pass the events whose number is a multiple of this",
                                 between(1, 1e12)};

  bool needsCores() const override { return false; }

  void produce(Event& event) const { event.put(accept, event.id().event % *every == 0); }
};
PIXRECO_MODULE(Prescale, "Passes one event in every so many");

}  // namespace pixreco
