#include "EventChoice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixreco/io/detail/Numbers.h>

namespace pixreco::detail {
namespace {

/// Empty unless the text is whole numbers with the separator between them.
std::vector<std::uint64_t> numbersIn(std::string_view text, char separator) {
  std::vector<std::uint64_t> numbers;
  while (true) {
    const std::size_t end = text.find(separator);
    const std::optional<std::uint64_t> number = parseNumber<std::uint64_t>(text.substr(0, end));
    if (!number) return {};
    numbers.push_back(*number);
    if (end == std::string_view::npos) return numbers;
    text.remove_prefix(end + 1);
  }
}

}  // namespace

Shard Shard::read(const Setting& setting) {
  const auto text = setting.as<std::string>();
  const std::vector<std::uint64_t> numbers = numbersIn(text, '/');
  if (numbers.size() != 2 || numbers[0] >= numbers[1] || numbers[1] > maxCount)
    setting.fail(fmt::format("expected I/N with I from 0 to N - 1 and N up to {}, found '{}'", maxCount, text));
  return {numbers[0], numbers[1]};
}

std::string Shard::text() const { return fmt::format("{}/{}", index, count); }

EventPick EventPick::read(const Setting& setting) {
  const auto text = setting.as<std::string>();
  const std::vector<std::uint64_t> numbers = numbersIn(text, ':');
  if (numbers.empty() || numbers.size() > 3)
    setting.fail(fmt::format("expected EVENT, RUN:EVENT or RUN:BLOCK:EVENT, found '{}'", text));
  EventPick pick{.event = numbers.back()};
  if (numbers.size() > 1) pick.run = numbers[0];
  if (numbers.size() > 2) pick.luminosityBlock = numbers[1];
  return pick;
}

std::string EventPick::text() const {
  std::string text;
  if (run) text += fmt::format("{}:", *run);
  if (luminosityBlock) text += fmt::format("{}:", *luminosityBlock);
  return text + std::to_string(event);
}

bool EventPick::matches(const EventId& id) const {
  if (run && *run != id.run) return false;
  if (luminosityBlock && *luminosityBlock != id.luminosityBlock) return false;
  return event == id.event;
}

EventChoice::EventChoice(std::uint64_t skip, const std::vector<EventPick>& picks)
    : toSkip_(skip), missing_(picks.size()) {
  for (const EventPick& pick : picks) {
    picks_.emplace(pick.event, Wanted{pick});
    if (!pick.run) allHaveRuns_ = false;
  }
}

bool EventChoice::takes(const EventId& id) {
  if (toSkip_ > 0) {
    --toSkip_;
    return false;
  }
  bool picked = picks_.empty();
  const auto [first, end] = picks_.equal_range(id.event);
  for (auto entry = first; entry != end; ++entry) {
    Wanted& wanted = entry->second;
    if (!wanted.pick.matches(id)) continue;
    picked = true;
    if (!wanted.found) --missing_;
    wanted.found = true;
  }
  return picked;
}

void EventChoice::checkAllFound() const {
  constexpr std::size_t mostNamed = 10;
  std::vector<std::string> missing;
  for (const auto& [event, wanted] : picks_) {
    if (!wanted.found && missing.size() < mostNamed) missing.push_back(wanted.pick.text());
  }
  if (missing.empty()) return;
  throw std::runtime_error(fmt::format("the input lacks {} of the picked events: {}{}", missing_,
                                       fmt::join(missing, ", "), missing_ > mostNamed ? ", ..." : ""));
}

}  // namespace pixreco::detail
