// Event and Batch, the two faces that BatchData shows to modules.
#include <fmt/format.h>

#include "BatchData.h"

namespace pixreco {

using detail::BatchExtent;
using detail::Port;

const EventId& Event::id() const { return data_->records_[index_].id; }
std::uint64_t Event::position() const { return data_->claim_->positionOf(data_->firstClaimed_ + index_); }
const void* Event::recordData() const { return data_->records_[index_].data.get(); }
const Conditions& Event::conditions() const { return *data_->claim_->conditions; }
std::uint32_t Event::stream() const { return data_->streamIndex_; }

bool Event::has(const Port& input) const {
  if (input.product == detail::unconnected) return false;
  return data_->slots_[input.product].storage ? rows(input).rows > 0 : object(input) != nullptr;
}

void Event::require(const Port& input) const {
  if (has(input)) return;
  throw std::runtime_error(fmt::format(
      "the input '{}' has no value in this event; ask Event::has first, or use the same 'when' as its producer",
      input.name));
}

detail::Extent Event::rows(const Port& input) const {
  return input.product == detail::unconnected ? detail::Extent{} : data_->slots_[input.product].host[index_];
}

AnyTable Event::anyTable(const Port& input) const {
  if (input.product == detail::unconnected) require(input);
  return data_->table(input.product, index_);
}

std::shared_ptr<const void>& Event::object(const Port& port) const {
  return data_->slots_[port.product].objects[index_];
}
detail::HostStorage& Event::storage(const Port& output) { return *data_->slots_[output.product].storage; }
void Event::borrow(const Port& output, detail::Extent rows) { data_->slots_[output.product].host[index_] = rows; }

std::uint32_t Batch::events() const { return data_->events(); }
const EventId& Batch::id(std::uint32_t event) const { return data_->records_[event].id; }
std::uint64_t Batch::position(std::uint32_t event) const { return Event(*data_, event).position(); }
cudaStream_t Batch::stream() const { return data_->cudaStream(); }
Gate Batch::gate() const { return {BatchView<const Scalar<bool>>(data_->gate_)}; }
Arena& Batch::arena() const { return data_->gpu_->arena; }
const Conditions& Batch::conditions() const { return *data_->claim_->conditions; }
std::uint32_t Batch::streamIndex() const { return data_->streamIndex_; }

gpu::ErrorFlag Batch::alarm(const char* message) {
  auto& gpu = *data_->gpu_;
  if (gpu.alarms.size() == detail::BatchData::maxAlarms)
    throw std::logic_error("the job's modules set too many alarms");
  gpu.alarms.push_back({gpu.running, message, gpu.ledgerUsed});
  return {gpu.ledger + gpu.ledgerUsed++};
}

BatchExtent Batch::rows(const Port& input) const {
  return input.product == detail::unconnected ? BatchExtent{.events = events()} : data_->slots_[input.product].device;
}

BatchExtent Batch::allocatePerEvent(const Port& output, std::uint32_t rowsPerEvent) {
  const std::uint32_t capacity = detail::capacityFor(std::uint64_t{rowsPerEvent} * events());
  return allocateLike(output, {nullptr, nullptr, capacity, events(), rowsPerEvent});
}

BatchExtent Batch::allocateLike(const Port& output, const BatchExtent& other) {
  auto& slot = data_->slots_[output.product];
  if (slot.device.data != nullptr) throw std::logic_error(fmt::format("it made its output '{}' twice", output.name));
  slot.device = data_->allocate(slot, other.capacity);
  slot.device.offsets = other.offsets;
  slot.device.rowsPerEvent = other.rowsPerEvent;
  return slot.device;
}

BatchExtent Batch::allocateGrowing(const Port& output, std::uint64_t expectedRows) {
  auto& slot = data_->slots_[output.product];
  allocateLike(output, {.capacity = detail::capacityFor(std::max(expectedRows, slot.rowsSeen + slot.rowsSeen / 4))});
  slot.device.offsets = data_->takeOffsets();
  return slot.growing = slot.device;
}

}  // namespace pixreco
