#include "EventChoice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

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
  const auto prefix = [](std::optional<std::uint64_t> number) { return number ? fmt::format("{}:", *number) : ""; };
  return prefix(run) + prefix(luminosityBlock) + std::to_string(event);
}

EventChoice::EventChoice(std::uint64_t skip, const std::vector<EventPick>& picks)
    : toSkip_(skip), missing_(picks.size()) {
  for (const EventPick& pick : picks) {
    picks_.emplace(pick.event, std::pair(pick, false));
    allHaveRuns_ = allHaveRuns_ && pick.run;
  }
}

bool EventChoice::takes(const EventId& id) {
  if (toSkip_ > 0) {
    --toSkip_;
    return false;
  }
  bool picked = picks_.empty();
  for (auto [entry, end] = picks_.equal_range(id.event); entry != end; ++entry) {
    auto& [pick, found] = entry->second;
    if (pick.run.value_or(id.run) != id.run || pick.luminosityBlock.value_or(id.luminosityBlock) != id.luminosityBlock)
      continue;
    picked = true;
    if (!std::exchange(found, true)) --missing_;
  }
  return picked;
}

void EventChoice::checkAllFound() const {
  constexpr std::size_t mostNamed = 10;
  std::vector<std::string> missing;
  for (const auto& [event, entry] : picks_) {
    if (!entry.second && missing.size() < mostNamed) missing.push_back(entry.first.text());
  }
  if (missing.empty()) return;
  throw std::runtime_error(fmt::format("the input lacks {} of the picked events: {}{}", missing_,
                                       fmt::join(missing, ", "), missing_ > mostNamed ? ", ..." : ""));
}

}  // namespace pixreco::detail
