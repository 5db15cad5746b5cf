#include "HostProducts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <pixreco/framework/detail/Warning.h>

namespace pixreco::detail {
namespace {

/// Whether it is a number that the job uses, and that its producer should therefore put in every event.
bool isRequiredNumber(const Port& output) {
  const bool isNumber = output.type != nullptr && output.table != nullptr && output.table->isNumber();
  return isNumber && output.consumed && !output.optional;
}

void warnOfMissingPut(const Node& producer, const Port& output) {
  const bool isDecision = producer.type->kind == Kind::Filter && &output == producer.declared().outputs.front();
  const char* advice = isDecision ? "such an event is rejected; put false to reject one on purpose"
                                  : "if that is meant, declare the Output as optional";
  warnOnce(fmt::format("{} did not put '{}' in an event: {}", producer.title(), output.name, advice));
}

}  // namespace

HostProducts::HostProducts(const Graph& graph, bool poisoned)
    : pool_(graph.usesGpu() ? Memory::Pinned : Memory::Host, poisoned), arena_(pool_.take()) {
  for (const Product& product : graph.products()) {
    Slot& slot = slots_.emplace_back(Slot{&product});
    if (product.table() != nullptr) slot.storage.emplace(*product.table(), &arena_);
    slot.warnsIfMissing = isRequiredNumber(*product.port);
  }
}

void HostProducts::begin(std::uint32_t events) {
  for (Slot& slot : slots_) {
    slot.offsets.assign(events + 1, 0);
    slot.borrowed.clear();
    if (slot.storage) {
      slot.storage->clear();
    } else {
      slot.objects.assign(events, nullptr);
    }
  }
  loan_.reset();
  arena_.reset();
}

std::size_t HostProducts::storedBytes() const {
  std::size_t bytes = 0;
  for (const Slot& slot : slots_) {
    if (slot.storage) bytes += slot.storedRows().rows * slot.storage->info().rowBytes();
  }
  return bytes;
}

void HostProducts::checkPuts(const Node& producer, std::uint32_t event) {
  for (const Port* output : producer.declared().outputs) {
    Slot& slot = slots_[output->product];
    if (!slot.warnsIfMissing || slot.storage->open().rows > 0 || slot.hasBorrowed(event)) continue;
    warnOfMissingPut(producer, *output);
    slot.warnsIfMissing = false;
  }
}

void HostProducts::endEvent(const Node& producer, std::uint32_t event) {
  for (const Port* output : producer.declared().outputs) {
    Slot& slot = slots_[output->product];
    if (slot.storage) slot.offsets[event + 1] = slot.storage->close();
  }
}

void HostProducts::drop(const Node& producer) {
  for (const Port* output : producer.declared().outputs) {
    Slot& slot = slots_[output->product];
    std::ranges::fill(slot.offsets, 0);
    if (slot.storage) slot.storage->clear();
  }
}

std::shared_ptr<const void> HostProducts::keep(std::span<const SourceEvent> events) {
  if (loan_) return loan_;
  std::vector<SourceEvent> kept(events.begin(), events.end());
  Arena full = std::exchange(arena_, pool_.take());
  loan_ = pool_.lend(std::move(full), std::move(kept));
  return loan_;
}

}  // namespace pixreco::detail
