#include "ConditionsStore.h"

#include <fmt/format.h>

#include <set>

namespace pixreco {
namespace {

/// An optional condition was read for a run that lacks it, although other runs have it.
struct LacksCondition : std::runtime_error {
  explicit LacksCondition(const std::type_info& lacking)
      : std::runtime_error(fmt::format("no entry under 'conditions' provides {} for this run; ask has() first",
                                       detail::nameOf(lacking))),
        type(&lacking) {}

  const std::type_info* type;
};

}  // namespace

bool Conditions::has(const detail::ConditionSlot& slot) const {
  return slot.index < values_.size() && values_[slot.index] != nullptr;
}

const void* Conditions::value(const detail::ConditionSlot& slot) const {
  if (slot.index >= values_.size()) {
    throw std::runtime_error(fmt::format("the condition {} is not available", detail::nameOf(*slot.type)));
  }
  if (values_[slot.index] == nullptr) throw LacksCondition(*slot.type);
  return values_[slot.index].get();
}

namespace detail {
namespace {

constexpr std::uint32_t lastPossibleRun = 0xFFFF'FFFF;

/// The first and the last run of an entry under `conditions`.
std::pair<std::uint32_t, std::uint32_t> runsOf(const Setting& source) {
  const Setting* setting = source.find("runs");
  if (setting == nullptr) return {0, lastPossibleRun};
  const auto runs = setting->as<std::vector<std::uint32_t>>();
  if (runs.empty() || runs.size() > 2 || runs.front() > runs.back()) {
    setting->fail("expected one run, or [first, last]");
  }
  return {runs.front(), runs.back()};
}

/// The condition of this type that the producer of one of the node's inputs makes for itself, or null.
const ConditionSlot* findUpstream(const Graph& graph, const Node& node, const std::type_info& type) {
  for (const Port* input : node.declared().inputs) {
    if (input->product == unconnected) continue;
    for (const ConditionSlot* slot : graph.products()[input->product].producer->declared().conditions) {
      if (slot->derive && *slot->type == type) return slot;
    }
  }
  return nullptr;
}

}  // namespace

ConditionsStore::ConditionsStore(const Graph& graph) {
  for (const Node& source : graph.conditionsSources()) addOffers(source);
  for (const Node* node : graph.nodes()) {
    for (ConditionSlot* slot : node->declared().conditions) {
      if (slot->derive || findOffers(*slot->type) != nullptr) {
        slot->index = slots_.size();
        slots_.push_back(slot);
      } else if (!slot->optional) {
        node->settings->fail(fmt::format("{} needs {}, which nothing under 'conditions' provides", node->type->name,
                                         nameOf(*slot->type)));
      } else if (const ConditionSlot* upstream = findUpstream(graph, *node, *slot->type)) {
        slot->index = upstream->index;
      }
    }
  }
}

ConditionsStore::Offer* ConditionsStore::Offers::find(std::uint32_t firstRun, std::uint32_t lastRun) {
  const auto next = byLastRun.lower_bound(firstRun);
  if (next == byLastRun.end() || next->second.firstRun > lastRun) return nullptr;
  return &next->second;
}

ConditionsStore::Offers* ConditionsStore::findOffers(const std::type_info& type) {
  for (Offers& offers : offers_) {
    if (*offers.type == type) return &offers;
  }
  return nullptr;
}

ConditionsStore::Offer* ConditionsStore::findOffer(const ConditionSlot& slot, std::uint32_t run) {
  return findOffers(*slot.type)->find(run, run);
}

void ConditionsStore::addOffers(const Node& source) {
  const auto [first, last] = runsOf(*source.settings);
  for (const ProvidedSlot* slot : source.declared().provided) {
    Offers* offers = findOffers(*slot->type);
    if (offers == nullptr) offers = &offers_.emplace_back(Offers{slot->type});
    if (const Offer* other = offers->find(first, last)) {
      source.settings->fail(fmt::format("an earlier entry also provides {} for run {}", nameOf(*slot->type),
                                        std::max(first, other->firstRun)));
    }
    offers->byLastRun.emplace(last, Offer{slot, first, last});
  }
}

void ConditionsStore::load(const JobInfo& job) {
  std::set<std::uint32_t> starts = {0};
  for (const Offers& offers : offers_) {
    for (const auto& [lastRun, offer] : offers.byLastRun) {
      starts.insert(offer.firstRun);
      if (lastRun != lastPossibleRun) starts.insert(lastRun + 1);
    }
  }
  for (const std::uint32_t start : starts) {
    ranges_.push_back({start});
    fill(ranges_.back(), job);
  }
}

void ConditionsStore::fill(Range& range, const JobInfo& job) {
  for (const ConditionSlot* slot : slots_) {
    if (slot->derive || slot->optional || findOffer(*slot, range.firstRun) != nullptr) continue;
    range.missing = slot->type;
    return;
  }
  range.conditions.job_ = &job;
  try {
    for (const ConditionSlot* slot : slots_) range.conditions.values_.push_back(makeValue(*slot, range, job));
  } catch (const LacksCondition& error) {
    // A module cannot derive its own condition for these runs. That matters only if the input has one of them.
    range.missing = error.type;
  }
}

/// Returns null for an optional condition that the range lacks.
std::shared_ptr<const void> ConditionsStore::makeValue(const ConditionSlot& slot, const Range& range,
                                                       const JobInfo& job) {
  if (slot.derive) return slot.derive(range.conditions);
  Offer* offer = findOffer(slot, range.firstRun);
  if (offer == nullptr) return nullptr;
  if (!offer->value) offer->value = offer->slot->load(job);
  return offer->value;
}

std::vector<ConditionsStore::Loaded> ConditionsStore::loaded() const {
  std::vector<Loaded> all;
  for (const Offers& offers : offers_) {
    for (const auto& [lastRun, offer] : offers.byLastRun) {
      if (offer.value) all.push_back({offers.type, offer.firstRun, lastRun, offer.value.get()});
    }
  }
  return all;
}

const Conditions& ConditionsStore::forRun(std::uint32_t run) const {
  const auto after = std::ranges::upper_bound(ranges_, run, {}, &Range::firstRun);
  const Range& range = *std::prev(after);
  if (range.missing != nullptr) {
    throw std::runtime_error(
        fmt::format("no entry under 'conditions' covers run {}: there is no {} for it", run, nameOf(*range.missing)));
  }
  return range.conditions;
}

}  // namespace detail
}  // namespace pixreco
