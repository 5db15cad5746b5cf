#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include <pixreco/framework/Source.h>

namespace pixreco {

/// A source whose events have no run of their own, so that the configuration gives it.
class NumberedSource : public Source {
 public:
  Parameter<std::uint32_t> run{this, "run", 1, "Run of the first event"};
  Parameter<std::uint64_t> eventsPerRun{this, "eventsPerRun", 0,
                                        "Go on to the next run after this many events; 0 for never"};

 protected:
  /// The id of an event, if events are numbered from 1. Throws if its run would not fit in 32 bits.
  EventId idOf(std::uint64_t event) const {
    std::uint64_t runsBefore = 0;
    if (*eventsPerRun > 0 && event > 0) runsBefore = (event - 1) / *eventsPerRun;
    if (runsBefore > UINT32_MAX - *run) {
      throw std::runtime_error("the run of event " + std::to_string(event) + " would be above " +
                               std::to_string(UINT32_MAX) + "; lower source.run, or raise source.eventsPerRun");
    }
    return {.run = static_cast<std::uint32_t>(*run + runsBefore), .luminosityBlock = 1, .event = event};
  }
};

}  // namespace pixreco
