#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/Module.h>

using namespace pixreco;

struct BusyEvents : Filter {
  Input<Hits> hits{this, "hits", "Hits to count"};
  Parameter<std::uint32_t> minHits{this, "minHits", 15000, "The fewest that an event must have"};

  void produce(Event& event) const { event.put(accept, event[hits].rows() >= *minHits); }
};
PIXRECO_MODULE(BusyEvents, "Passes events with many hits");
