#pragma once

#include <pixreco/framework/Source.h>

namespace pixreco {

/// A source whose events have no run of their own, so that the configuration gives it.
class NumberedSource : public Source {
 public:
  Parameter<std::uint32_t> run{this, "run", 1, "Run of the first event"};
  Parameter<std::uint64_t> eventsPerRun{this, "eventsPerRun", 0,
                                        "Go on to the next run after this many events; 0 for never"};

 protected:
  /// For events numbered from 1.
  EventId idOf(std::uint64_t event) const {
    const std::uint64_t later = *eventsPerRun > 0 && event > 0 ? (event - 1) / *eventsPerRun : 0;
    return {static_cast<std::uint32_t>(*run + later), 1, event};
  }
};

}  // namespace pixreco
