#include "CombinedFilter.h"

namespace pixreco::detail {
namespace {

template <class Events>
void produceCombined(const Module& filter, Events& events) {
  static_cast<const CombinedFilter&>(filter).produce(events);
}

}  // namespace

const ModuleType CombinedFilter::type{
    "when", "", Kind::Filter, nullptr, produceCombined<Event>, produceCombined<Batch>};

CombinedFilter::CombinedFilter(WhenExpression expression, const Decisions& decisions)
    : expression_(std::move(expression)) {
  for (const auto& [name, product] : decisions) {
    inputs_.try_emplace(name, this, "filters", "The decisions to combine");
    declarationsOf(*this).inputs.back()->product = product;
  }
}

void CombinedFilter::produce(Event& event) const { event.put(accept, holds(expression_, event)); }

bool CombinedFilter::holds(const WhenExpression& part, const Event& event) const {
  using enum WhenExpression::Operation;
  const auto holdsHere = [&](const WhenExpression& operand) { return holds(operand, event); };
  if (part.operation == Not) return !holdsHere(part.operands.front());
  if (part.operation == And) return std::ranges::all_of(part.operands, holdsHere);
  if (part.operation == Or) return std::ranges::any_of(part.operands, holdsHere);
  const Input<bool>& decision = inputs_.at(part.name);
  return event.has(decision) && event[decision];
}

void CombinedFilter::produce(Batch& batch) const { decideInto(batch.makePerEvent(accept), expression_, batch); }

/// A part that is more than a name gets a table of its own.
Gate CombinedFilter::gateOf(const WhenExpression& part, Batch& batch) const {
  if (part.operation == WhenExpression::Operation::Name) return {batch[inputs_.at(part.name)]};
  const std::uint32_t capacity = capacityFor(batch.events());
  std::byte* memory = batch.arena().array<std::byte>(capacity * sizeof(bool));
  const BatchView<Scalar<bool>> results(
      {.data = memory, .capacity = capacity, .events = batch.events(), .rowsPerEvent = 1});
  decideInto(results, part, batch);
  return {results};
}

void CombinedFilter::decideInto(BatchView<Scalar<bool>> results, const WhenExpression& part, Batch& batch) const {
  Gate soFar = gateOf(part.operands.front(), batch);
  if (part.operation == WhenExpression::Operation::Not) combineAsync(batch, {part.operation, soFar}, results);
  for (std::size_t i = 1; i < part.operands.size(); ++i) {
    combineAsync(batch, {part.operation, soFar, gateOf(part.operands[i], batch)}, results);
    soFar = {results};
  }
}

}  // namespace pixreco::detail
