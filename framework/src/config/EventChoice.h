#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pixreco/framework/Event.h>
#include <pixreco/framework/Setting.h>

namespace pixreco::detail {

/// The events whose position, divided by `count`, leaves the remainder `index`.
struct Shard {
  static constexpr std::uint64_t maxCount = 1'000'000;

  static Shard read(const Setting& setting);
  std::string text() const;
  bool has(std::uint64_t position) const { return position % count == index; }
  /// The shard that results if this one is itself cut into shards, as it is among MPI ranks.
  Shard divided(Shard share) const { return {index + count * share.index, count * share.count}; }
  bool operator==(const Shard&) const = default;

  std::uint64_t index = 0, count = 1;
};

/// One item of --pick-events.
struct EventPick {
  static EventPick read(const Setting& setting);
  std::string text() const;
  bool matches(const EventId& id) const;

  std::optional<std::uint64_t> run, luminosityBlock;
  std::uint64_t event = 0;
};

/// Decides which of the source's events make up the job. It applies --skip-events first, and then --pick-events.
class EventChoice {
 public:
  EventChoice(std::uint64_t skip, const std::vector<EventPick>& picks);

  /// To be called for each of the source's events in turn.
  bool takes(const EventId& id);

  /// Whether the rest of the input need not be read. A number without a run may come again in another, but an input
  /// without end is left once each pick has been found.
  bool satisfied(bool endless) const { return !picks_.empty() && missing_ == 0 && (endless || allHaveRuns_); }

  /// Throws if a pick was never found.
  void checkAllFound() const;

 private:
  struct Wanted {
    EventPick pick;
    bool found = false;
  };

  std::uint64_t toSkip_;
  std::multimap<std::uint64_t, Wanted> picks_;  // By event number.
  std::size_t missing_;
  bool allHaveRuns_ = true;
};

}  // namespace pixreco::detail
