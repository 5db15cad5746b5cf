// Event and Batch, the two faces that BatchData shows to modules.
#include <fmt/format.h>

#include "BatchData.h"

namespace pixreco {

using detail::BatchExtent;
using detail::Port;

const EventId& Event::id() const { return data_->events_[index_].id; }
std::uint64_t Event::position() const { return data_->input_->positionOf(data_->first_ + index_); }
const void* Event::recordData() const { return data_->events_[index_].data.get(); }
const Conditions& Event::conditions() const { return *data_->input_->conditions; }
std::uint32_t Event::stream() const { return data_->streamIndex_; }
HostWorkspace& Event::workspace() const { return data_->hostWorkspace_; }

bool Event::has(const Port& input) const {
  if (input.product == detail::unconnected) return false;
  const bool isTable = data_->host_[input.product].storage.has_value();
  return isTable ? rows(input).rows > 0 : object(input) != nullptr;
}

void Event::require(const Port& input) const {
  if (has(input)) return;
  throw std::runtime_error(fmt::format(
      "the input '{}' has no value in this event; ask Event::has first, or use the same 'when' as its producer",
      input.name));
}

detail::Extent Event::rows(const Port& input) const {
  if (input.product == detail::unconnected) return {};
  return data_->host_[input.product].rows(index_);
}

AnyTable Event::anyTable(const Port& input) const {
  if (input.product == detail::unconnected) require(input);
  return data_->table(input.product, index_);
}

std::shared_ptr<const void>& Event::object(const Port& port) const {
  return data_->host_[port.product].objects[index_];
}

detail::HostStorage& Event::storage(const Port& output) { return *data_->host_[output.product].storage; }

void Event::borrow(const Port& output, detail::Extent rows) {
  std::vector<detail::Extent>& borrowed = data_->host_[output.product].borrowed;
  borrowed.resize(data_->events());
  borrowed[index_] = rows;
}

std::uint32_t Batch::events() const { return data_->events(); }
const EventId& Batch::id(std::uint32_t event) const { return data_->events_[event].id; }
std::uint64_t Batch::position(std::uint32_t event) const { return Event(*data_, event).position(); }
const Conditions& Batch::conditions() const { return *data_->input_->conditions; }
std::uint32_t Batch::streamIndex() const { return data_->streamIndex_; }

cudaStream_t Batch::stream() const { return data_->device().stream(); }
Gate Batch::gate() const { return data_->device().gate(); }
Arena& Batch::arena() const { return data_->device().arena(); }
DeviceWorkspace& Batch::workspace() const { return data_->device().workspace(); }
const std::uint32_t* Batch::stopFlag() const { return data_->device().stopFlag(); }
gpu::ErrorFlag Batch::alarm(const char* message) { return data_->device().errorFlag(message); }
BatchExtent Batch::rows(const Port& input) const { return data_->device().input(input); }

BatchExtent Batch::allocatePerEvent(const Port& output, std::uint32_t rowsPerEvent) {
  const std::uint32_t capacity = detail::capacityFor(std::uint64_t{rowsPerEvent} * events());
  return allocateLike(output, {.capacity = capacity, .rowsPerEvent = rowsPerEvent});
}

BatchExtent Batch::allocateLike(const Port& output, const BatchExtent& other) {
  return data_->device().makeLike(output, other);
}

BatchExtent Batch::allocateGrowing(const Port& output, std::uint64_t expectedRows) {
  return data_->device().makeGrowing(output, expectedRows);
}

}  // namespace pixreco
