#include "BatchData.h"

#include <pixreco/framework/detail/SmallEvents.h>

#include "graph/RunningModule.h"

namespace pixreco::detail {

BatchData::BatchData(const Graph& graph, std::uint32_t streamIndex, MemoryBudget* deviceBudget, bool poisoned)
    : streamIndex_(streamIndex), host_(graph, poisoned), hostWorkspace_(poisoned) {
  if (!graph.usesGpu()) return;
  device_.emplace(graph, deviceBudget, poisoned);
  transfers_.emplace(graph, host_, *device_);
}

void BatchData::begin(const InputBatch& input, std::uint32_t first, std::uint32_t count) {
  input_ = &input;
  first_ = first;
  events_ = std::span(input.events).subspan(first, count);
  host_.begin(count);
  if (device_) device_->begin(count, host_.arena());
}

void BatchData::produceOnHost(const Node& node) {
  if (produceInOneCall(node)) return;
  RunningModule running(node);
  for (std::uint32_t index = 0; index < events(); ++index) {
    if (passes(node, index)) {
      running.moveTo(events_[index]);
      hostWorkspace_.begin();
      Event event(*this, index);
      node.type->produceOnHost(*node.module, event);
      host_.checkPuts(node, index);
    }
    host_.endEvent(node, index);
  }
}

bool BatchData::produceInOneCall(const Node& node) {
  // A module with a `when` must not see the events that fail it.
  if (events() == 1 || node.gated()) return false;
  const auto* module = dynamic_cast<const TakesSmallEvents*>(node.module.get());
  if (module == nullptr) return false;

  const RunningModule running(node, events_);
  hostWorkspace_.begin();
  SmallEvents all(*this);
  if (module->produceAll(all)) return true;
  host_.drop(node);
  return false;
}

void BatchData::produceOnGpu(const Node& node) {
  const RunningModule running(node, events_);
  device_->selectInputs(node);
  device_->beginModule(node);
  Batch batch(*this);
  node.type->produceOnGpu(*node.module, batch);
  device_->endModule();
}

void BatchData::analyzeOnHost(const Node& node, std::uint32_t event) {
  hostWorkspace_.begin();
  static_cast<const Analyzer&>(*node.module).analyze(Event(*this, event));
}

bool BatchData::analyzeInOneCall(const Node& node) {
  const auto* module = dynamic_cast<const AnalyzesSmallEvents*>(node.module.get());
  if (module == nullptr) return false;
  const RunningModule running(node, events_);
  hostWorkspace_.begin();
  return module->analyzeAll(SmallEvents(*this));
}

void BatchData::analyzeOnGpu(const Node& node) {
  const RunningModule running(node, events_);
  device_->beginModule(node);
  Batch batch(*this);
  node.type->analyzeOnGpu(*node.module, batch);
}

void BatchData::write(const Node& node, std::uint32_t event) {
  const RunningModule running(node, events_.subspan(event, 1));
  hostWorkspace_.begin();
  static_cast<Writer&>(*node.module).write(Event(*this, event));
}

bool BatchData::passesGate(const Node& node, std::uint32_t event) const {
  const View<const Scalar<bool>> decision(host_[node.gate.product].rows(event));
  return decision.rows() > 0 && decision.value(0);
}

AnyTable BatchData::table(std::uint32_t product, std::uint32_t event) const {
  const HostProducts::Slot& slot = host_[product];
  return {*slot.product->table(), slot.rows(event)};
}

std::optional<AnyTable> BatchData::joinedTable(std::uint32_t product) const {
  const HostProducts::Slot& slot = host_[product];
  if (!slot.borrowed.empty()) return std::nullopt;
  return AnyTable(*slot.product->table(), slot.storedRows());
}

std::uint64_t BatchData::countRows(std::uint32_t product, std::span<const std::uint32_t> events) const {
  const HostProducts::Slot& slot = host_[product];
  std::uint64_t rows = 0;
  if (slot.product->producer->onGpu) {
    const BatchExtent table = device_->withHostOffsets(device_->table(product));
    for (const std::uint32_t event : events) rows += table.event(event).rows;
  } else if (events.size() == events_.size() && slot.borrowed.empty()) {
    rows = slot.offsets.back();
  } else if (slot.storage) {
    for (const std::uint32_t event : events) rows += slot.rows(event).rows;
  }
  return rows;
}

}  // namespace pixreco::detail
