#include "BatchData.h"

#include <fmt/format.h>

#include <pixreco/DataFormats/table/detail/TableCopy.h>

#include "Selection.h"

namespace pixreco::detail {

BatchData::BatchData(const Graph& graph, std::uint32_t streamIndex, MemoryBudget* deviceBudget, bool poisoned)
    : streamIndex_(streamIndex),
      hostMemory_(graph.usesGpu() ? Memory::Pinned : Memory::Host),
      poisoned_(poisoned),
      hostArena_(makeHostArena()) {
  for (const Product& product : graph.products()) {
    Slot& slot = slots_.emplace_back(Slot{&product});
    if (product.table() != nullptr) slot.storage.emplace(*product.table(), &hostArena_);
  }
  if (!graph.usesGpu()) return;
  gpu_ = std::make_unique<Gpu>(Gpu{Arena(Memory::Device, deviceBudget)});
  if (poisoned) gpu_->arena.poison(gpu_->stream);
  gpu_->ledgerTables = slots_.size();
  for (const Node* node : graph.nodes()) {
    if (node->onGpu && node->gated())
      gpu_->ledgerTables += node->declared().inputs.size() + node->declared().outputs.size();
  }
}

Arena BatchData::makeHostArena() const {
  Arena arena(hostMemory_);
  if (poisoned_) arena.poison();
  return arena;
}

std::shared_ptr<const void> BatchData::keepHostTables() {
  constexpr std::size_t mostWatched = 8;  // what is held for longer is freed by its holder
  if (kept_) return kept_;
  const auto returned = std::ranges::find(keptEarlier_, 1, &std::shared_ptr<Kept>::use_count);
  kept_ = returned != keptEarlier_.end() ? *returned
                                         : keptEarlier_.emplace_back(std::make_shared<Kept>(Kept{makeHostArena()}));
  if (keptEarlier_.size() > mostWatched) keptEarlier_.pop_front();
  std::swap(kept_->arena, hostArena_);
  kept_->records.assign(records_.begin(), records_.end());
  return kept_;
}

void BatchData::clear() noexcept {
  for (Slot& slot : slots_) {
    if (slot.storage) slot.storage->clear();
    slot.objects.clear();
    slot.device = slot.growing = {};
  }
}

void BatchData::begin(const InputBatch& claim, std::uint32_t first, std::uint32_t count) {
  claim_ = &claim;
  firstClaimed_ = first;
  records_ = std::span(claim.records).subspan(first, count);
  kept_.reset();
  clear();
  hostArena_.reset();
  for (Slot& slot : slots_) {
    slot.host.assign(events(), {});
    if (!slot.storage) slot.objects.resize(events());
  }
  if (!gpu_) return;
  if (std::exchange(shrinking_, false)) {
    gpu_->arena.release();
    for (Slot& slot : slots_) slot.rowsSeen = 0;
  }
  gpu_->arena.reset();
  gpu_->ledgerSize = gpu_->ledgerTables * BatchExtent::offsetEntries(events()) + maxAlarms;
  gpu_->ledgerUsed = 0;
  gpu_->alarms.clear();
  gpu_->ledgerSent = false;
  gpu_->ledger = gpu_->arena.array<std::uint32_t>(gpu_->ledgerSize);
  gpu_->ledgerToGpu = hostArena_.array<std::uint32_t>(gpu_->ledgerSize);
  gpu_->ledgerFromGpu = hostArena_.array<std::uint32_t>(gpu_->ledgerSize);
  std::fill_n(gpu_->ledgerToGpu, gpu_->ledgerSize, 0);
}

bool BatchData::passes(const Node& node, std::uint32_t event) const {
  if (!node.gated()) return true;
  const View<const Scalar<bool>> decision(slots_[node.gate.product].host[event]);
  return decision.rows() > 0 && decision.value(0);
}

AnyTable BatchData::table(std::uint32_t product, std::uint32_t event) const {
  return {*slots_[product].product->table(), slots_[product].host[event]};
}

void BatchData::produceOnHost(const Node& node) {
  const auto forEachTable = [&](auto use) {
    for (const Port* output : node.declared().outputs) {
      if (Slot& slot = slots_[output->product]; slot.storage) use(*slot.storage, slot.host);
    }
  };
  for (std::uint32_t index = 0; index < events(); ++index) {
    if (!passes(node, index)) continue;
    Event event(*this, index);
    node.type->produceOnHost(*node.module, event);
    forEachTable([&](HostStorage& storage, std::vector<Extent>& host) {
      const bool borrowed = host[index].data != nullptr;
      if (!borrowed) host[index] = {nullptr, 0, storage.open().first, storage.open().rows};
      storage.close();
    });
  }
  // Only now have the buffers stopped growing and moving.
  forEachTable([](const HostStorage& storage, std::vector<Extent>& host) {
    for (Extent& rows : host) {
      if (rows.data == nullptr) rows = {storage.open().data, storage.open().capacity, rows.first, rows.rows};
    }
  });
}

void BatchData::produceOnGpu(const Node& node) {
  if (!gpu_->ledgerSent) sendLedger(0);
  // A gated module sees rejected events as empty, and whatever it makes of those is dropped.
  gate_ = node.gated() ? slots_[node.gate.product].device : BatchExtent{};
  unselected_.clear();
  for (const Port* input : node.declared().inputs) {
    if (!node.gated() || input->product == unconnected) continue;
    Slot& slot = slots_[input->product];
    unselected_.emplace_back(&slot, slot.device);
    select(slot);
  }

  gpu_->running = &node;
  Batch batch(*this);
  node.type->produceOnGpu(*node.module, batch);

  for (; !unselected_.empty(); unselected_.pop_back()) unselected_.back().first->device = unselected_.back().second;
  for (const Port* output : node.declared().outputs) {
    Slot& slot = slots_[output->product];
    if (slot.device.data == nullptr)
      throw std::logic_error(fmt::format("it did not make its output '{}'", output->name));
    if (node.gated()) select(slot);
  }
}

void BatchData::select(Slot& slot) {
  BatchExtent kept = allocate(slot, slot.device.capacity);
  kept.offsets = takeOffsets();
  selectAsync(*slot.product->table(), kept, slot.device, Gate{BatchView<const Scalar<bool>>(gate_)},
              gpu_->arena.array<std::uint32_t>(events()), gpu_->stream);
  slot.device = kept;
}

BatchExtent BatchData::allocate(const Slot& slot, std::uint64_t rows) {
  const std::uint32_t capacity = capacityFor(rows);
  return {gpu_->arena.array<std::byte>(capacity * slot.product->table()->rowBytes()), nullptr, capacity, events()};
}

std::uint32_t* BatchData::takeOffsets() {
  return gpu_->ledger + std::exchange(gpu_->ledgerUsed, gpu_->ledgerUsed + BatchExtent::offsetEntries(events()));
}

void BatchData::sendLedger(std::uint32_t from) {
  // The entries not yet taken go too, as zeros: a table that no kernel lays out is then simply empty.
  gpu::copyAsync(gpu_->ledger + from, gpu_->ledgerToGpu + from, (gpu_->ledgerSize - from) * sizeof(std::uint32_t),
                 gpu_->stream);
  gpu_->ledgerSent = true;
}

void BatchData::upload(std::span<const std::uint32_t> products) {
  const std::uint32_t firstEntry = gpu_->ledgerUsed;
  for (const std::uint32_t product : products) {
    Slot& slot = slots_[product];
    std::uint32_t* offsets = gpu_->ledgerToGpu + gpu_->ledgerUsed;
    std::uint64_t rows = 0;
    for (const Extent& event : slot.host) *++offsets = rows += event.rows;
    slot.device = allocate(slot, rows);
    slot.device.offsets = takeOffsets();
  }
  sendLedger(firstEntry);

  for (const std::uint32_t product : products) {
    const Slot& slot = slots_[product];
    const TableInfo& table = *slot.product->table();
    Extent target{slot.device.data, slot.device.capacity};
    for (auto event = slot.host.begin(); event != slot.host.end();) {
      Extent stretch = *event++;
      while (event != slot.host.end() && (event->rows == 0 || follows(table, stretch, *event)))
        stretch.rows += event++->rows;
      copyRowsAsync(table, target, stretch, gpu_->stream);
      target.first += stretch.rows;
    }
  }
}

BatchExtent BatchData::withHostOffsets(BatchExtent device) const {
  if (device.offsets != nullptr) device.offsets = gpu_->ledgerFromGpu + (device.offsets - gpu_->ledger);
  return device;
}

void BatchData::download(Slot& slot) {
  BatchExtent host = withHostOffsets(slot.device);
  const std::uint32_t rows = host.begin(events());
  if (rows > slot.device.capacity)
    throw std::logic_error(fmt::format("{} has more rows than room", slot.product->name));
  const Extent target = slot.storage->resize(rows);
  copyRowsAsync(*slot.product->table(), target, {slot.device.data, slot.device.capacity, 0, rows}, gpu_->stream);
  host.data = target.data;
  host.capacity = target.capacity;
  for (std::uint32_t event = 0; event < events(); ++event) slot.host[event] = host.event(event);
}

void BatchData::requestOffsets(std::span<const std::uint32_t> products) {
  gpu::copyAsync(gpu_->ledgerFromGpu, gpu_->ledger, gpu_->ledgerUsed * sizeof(std::uint32_t), gpu_->stream);
  for (const std::uint32_t product : products) {
    if (slots_[product].device.offsets == nullptr) download(slots_[product]);
  }
}

bool BatchData::growOutputs() {
  bool grown = false;
  for (Slot& slot : slots_) {
    if (slot.growing.offsets == nullptr) continue;
    const std::uint32_t needed = withHostOffsets(slot.growing).offsets[events() + 1];
    if (needed <= slot.growing.capacity) continue;
    slot.rowsSeen = needed;
    grown = true;
  }
  return grown;
}

void BatchData::checkAlarms(const Node*& culprit) const {
  for (const Armed& alarm : gpu_->alarms) {
    if (gpu_->ledgerFromGpu[alarm.entry] == 0) continue;
    culprit = alarm.node;
    throw std::runtime_error(alarm.message);
  }
}

bool BatchData::hasRowsToRequest(std::span<const std::uint32_t> products) const {
  return std::ranges::any_of(products, [&](std::uint32_t product) {
    const BatchExtent& device = slots_[product].device;
    return device.offsets != nullptr && withHostOffsets(device).begin(events()) > 0;
  });
}

void BatchData::requestRows(std::span<const std::uint32_t> products) {
  for (const std::uint32_t product : products) {
    if (slots_[product].device.offsets != nullptr) download(slots_[product]);
  }
}

}  // namespace pixreco::detail
