#include "DeviceProducts.h"

#include <fmt/format.h>

#include "Selection.h"

namespace pixreco::detail {

DeviceProducts::DeviceProducts(const Graph& graph, MemoryBudget* budget, bool poisoned)
    : arena_(Memory::Device, budget) {
  if (poisoned) arena_.poison(stream_);
  for (const Product& product : graph.products()) slots_.push_back({&product});

  mostTables_ = slots_.size();
  for (const Node* node : graph.nodes()) {
    if (node->onGpu && node->gated()) mostTables_ += node->declared().inputs.size() + node->declared().outputs.size();
  }
  // The batch has its overflow flag, and emitRows takes a flag for each module.
  constexpr std::uint32_t flagsForModules = 64;
  mostFlags_ = 1 + graph.nodes().size() + flagsForModules;
}

void DeviceProducts::begin(std::uint32_t events, Arena& hostMemory) {
  if (shrinking_) {
    arena_.release();
    workspace_.forgetSizes();
    for (Slot& slot : slots_) slot.rowsNeeded = 0;
    shrinking_ = false;
  }
  for (Slot& slot : slots_) {
    slot.table = {};
    slot.growing = {};
    slot.mayBeUnfilled = false;
  }
  errorFlags_.clear();
  events_ = events;

  arena_.reset();
  offsets_.begin(mostTables_ * BatchExtent::offsetEntries(events) + mostFlags_, arena_, hostMemory);
  overflow_ = offsets_.take(1);
  workspace_.begin(events, overflow_);
}

BatchExtent DeviceProducts::allocate(const Slot& slot, std::uint64_t rows) {
  const std::uint32_t capacity = capacityFor(rows);
  std::byte* data = arena_.array<std::byte>(capacity * slot.product->table()->rowBytes());
  return {.data = data, .capacity = capacity, .events = events_};
}

std::uint32_t* DeviceProducts::takeOffsets() { return offsets_.take(BatchExtent::offsetEntries(events_)); }

const BatchExtent& DeviceProducts::makeForUpload(std::uint32_t product, std::uint64_t rows) {
  Slot& slot = slots_[product];
  slot.table = allocate(slot, rows);
  slot.table.offsets = takeOffsets();
  return slot.table;
}

Gate DeviceProducts::gateOf(const Node& node) const {
  if (!node.gated()) return {};
  return {BatchView<const Scalar<bool>>(slots_[node.gate.product].table)};
}

BatchExtent DeviceProducts::select(const Slot& slot, const Node& gated) {
  BatchExtent kept = allocate(slot, slot.table.capacity);
  kept.offsets = takeOffsets();
  auto* rowsKept = arena_.array<std::uint32_t>(events_);
  selectAsync(*slot.product->table(), kept, slot.table, gateOf(gated), rowsKept, stream_);
  return kept;
}

void DeviceProducts::selectInputs(const Node& node) {
  if (!node.gated()) return;
  offsets_.sendOnce(stream_);
  for (const Port* input : node.declared().inputs) {
    if (input->product != unconnected) selectedInputs_[input] = select(slots_[input->product], node);
  }
}

void DeviceProducts::beginModule(const Node& node) {
  offsets_.sendOnce(stream_);
  running_ = &node;
  workspace_.setOwner(&node);

  // A module whose inputs are certain to be whole runs even after an overflow elsewhere. It may have kernels of its own
  // that know nothing of the flag, and those would read what its loops had left unwritten.
  const auto mayBeUnfilled = [&](const Port* input) {
    return input->product != unconnected && slots_[input->product].mayBeUnfilled;
  };
  mayStop_ = mayBeUnfilled(&node.gate) || std::ranges::any_of(node.declared().inputs, mayBeUnfilled);
}

void DeviceProducts::endModule() {
  for (const Port* output : running_->declared().outputs) {
    Slot& slot = slots_[output->product];
    if (slot.table.data == nullptr) {
      throw std::logic_error(fmt::format("it did not make its output '{}'", output->name));
    }
    if (running_->gated()) slot.table = select(slot, *running_);
    slot.mayBeUnfilled = mayStop_;
  }
}

BatchExtent DeviceProducts::input(const Port& input) const {
  if (input.product == unconnected) return {.events = events_};
  return running_->gated() ? selectedInputs_.at(&input) : slots_[input.product].table;
}

Gate DeviceProducts::gate() const { return gateOf(*running_); }

BatchExtent DeviceProducts::makeLike(const Port& output, const BatchExtent& model) {
  Slot& slot = slots_[output.product];
  if (slot.table.data != nullptr) throw std::logic_error(fmt::format("it made its output '{}' twice", output.name));
  slot.table = allocate(slot, model.capacity);
  slot.table.offsets = model.offsets;
  slot.table.rowsPerEvent = model.rowsPerEvent;
  return slot.table;
}

BatchExtent DeviceProducts::makeGrowing(const Port& output, std::uint64_t expectedRows) {
  Slot& slot = slots_[output.product];
  const std::uint64_t neededWithMargin = slot.rowsNeeded + slot.rowsNeeded / 4;
  makeLike(output, {.capacity = capacityFor(std::max(expectedRows, neededWithMargin))});
  slot.table.offsets = takeOffsets();
  slot.table.overflow = overflow_;
  slot.growing = slot.table;
  return slot.table;
}

gpu::ErrorFlag DeviceProducts::errorFlag(const char* message) {
  for (const ArmedFlag& armed : errorFlags_) {
    if (armed.error.node == running_ && armed.error.message == message) return {armed.flag};
  }
  const bool allAreTaken = 1 + errorFlags_.size() == mostFlags_;
  if (allAreTaken) throw std::logic_error("the job's modules set too many alarms");
  errorFlags_.push_back({{running_, message}, offsets_.take(1)});
  return {errorFlags_.back().flag};
}

DeviceWorkspace& DeviceProducts::workspace() {
  mayStop_ = true;
  return workspace_;
}

void DeviceProducts::requestSizes() {
  offsets_.sendOnce(stream_);
  offsets_.request(stream_);
  workspace_.requestSizes();
}

BatchExtent DeviceProducts::withHostOffsets(BatchExtent table) const {
  if (table.offsets != nullptr) table.offsets = offsets_.fetched(table.offsets);
  return table;
}

bool DeviceProducts::grow() {
  bool grown = workspace_.grow();
  for (Slot& slot : slots_) {
    if (slot.growing.offsets == nullptr) continue;
    const std::uint32_t askedFor = withHostOffsets(slot.growing).offsets[events_ + 1];
    if (askedFor <= slot.growing.capacity) continue;
    slot.rowsNeeded = askedFor;
    grown = true;
  }
  return grown;
}

std::optional<DeviceProducts::KernelError> DeviceProducts::findError() const {
  for (const ArmedFlag& armed : errorFlags_) {
    if (*offsets_.fetched(armed.flag) != 0) return armed.error;
  }
  if (const std::optional<DeviceWorkspace::Failure> failure = workspace_.failure()) {
    return KernelError{static_cast<const Node*>(failure->owner), failure->message};
  }
  if (*offsets_.fetched(overflow_) != 0) return KernelError{nullptr, "a table did not fit, and none can grow"};
  return std::nullopt;
}

}  // namespace pixreco::detail
