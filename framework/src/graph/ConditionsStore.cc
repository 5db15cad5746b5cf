#include "ConditionsStore.h"

#include <fmt/format.h>

#include <set>

namespace pixreco {

const void* Conditions::value(const detail::ConditionSlot& slot) const {
  if (slot.index >= values_.size()) {
    throw std::runtime_error(fmt::format("the condition {} is not available", detail::nameOf(*slot.type)));
  }
  return values_[slot.index].get();
}

namespace detail {
namespace {

constexpr std::uint32_t lastPossibleRun = 0xFFFF'FFFF;

std::pair<std::uint32_t, std::uint32_t> runsOf(const Setting& source) {
  const Setting* setting = source.find("runs");
  if (setting == nullptr) return {0, lastPossibleRun};
  const auto runs = setting->as<std::vector<std::uint32_t>>();
  if (runs.empty() || runs.size() > 2 || runs.front() > runs.back())
    setting->fail("expected one run, or [first, last]");
  return {runs.front(), runs.back()};
}

}  // namespace

ConditionsStore::ConditionsStore(const Graph& graph) {
  for (const Node& source : graph.conditionsSources()) addOffers(source);
  for (const Node* node : graph.nodes()) {
    for (ConditionSlot* slot : node->declared().conditions) {
      const auto provides = [&](const Offer& offer) { return *offer.slot->type == *slot->type; };
      if (slot->derive || std::ranges::any_of(offers_, provides)) {
        slot->index = slots_.size();
        slots_.push_back(slot);
      } else if (!slot->optional) {
        node->settings->fail(fmt::format("{} needs {}, which nothing under 'conditions' provides", node->type->name,
                                         nameOf(*slot->type)));
      }
    }
  }
}

void ConditionsStore::addOffers(const Node& source) {
  const auto [first, last] = runsOf(*source.settings);
  for (const ProvidedSlot* slot : source.declared().provided) {
    for (const Offer& other : offers_) {
      if (*other.slot->type == *slot->type && other.firstRun <= last && first <= other.lastRun) {
        source.settings->fail(fmt::format("an earlier entry also provides {} for run {}", nameOf(*slot->type),
                                          std::max(first, other.firstRun)));
      }
    }
    offers_.push_back({slot, first, last});
  }
}

void ConditionsStore::load(const JobInfo& job) {
  std::set<std::uint32_t> starts = {0};
  for (const Offer& offer : offers_) {
    starts.insert(offer.firstRun);
    if (offer.lastRun != lastPossibleRun) starts.insert(offer.lastRun + 1);
  }
  for (const std::uint32_t start : starts) fill(ranges_.emplace_back(Range{start}), job);
}

void ConditionsStore::fill(Range& range, const JobInfo& job) {
  const auto offerFor = [&](const ConditionSlot& slot) {
    return std::ranges::find_if(offers_, [&](const Offer& offer) {
      return *offer.slot->type == *slot.type && offer.firstRun <= range.firstRun && range.firstRun <= offer.lastRun;
    });
  };
  for (const ConditionSlot* slot : slots_) {
    if (slot->derive || offerFor(*slot) != offers_.end()) continue;
    range.missing = slot->type;
    return;
  }
  range.conditions.job_ = &job;
  for (const ConditionSlot* slot : slots_) {
    if (slot->derive) {
      range.conditions.values_.push_back(slot->derive(range.conditions));
    } else {
      Offer& offer = *offerFor(*slot);
      if (!offer.value) offer.value = offer.slot->load(job);
      range.conditions.values_.push_back(offer.value);
    }
  }
}

const Conditions& ConditionsStore::forRun(std::uint32_t run) const {
  const Range& range = *std::prev(std::ranges::upper_bound(ranges_, run, {}, &Range::firstRun));
  if (range.missing != nullptr) {
    throw std::runtime_error(
        fmt::format("no entry under 'conditions' covers run {}: there is no {} for it", run, nameOf(*range.missing)));
  }
  return range.conditions;
}

}  // namespace detail
}  // namespace pixreco
