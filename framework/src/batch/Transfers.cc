#include "Transfers.h"

#include <fmt/format.h>

#include <string_view>

#include <pixreco/DataFormats/table/detail/TableCopy.h>

namespace pixreco::detail {
namespace {

bool isReadOnHost(const Graph& graph, const Product& product, std::uint32_t column) {
  const char* tallied = product.port->tally.column;
  if (tallied != nullptr && std::string_view(tallied) == product.table()->columns[column].name) return true;

  const auto reads = [&](const Port* input) {
    if (input->product != product.port->product) return false;
    return input->columns.empty() || std::ranges::count(input->columns, column) > 0;
  };
  return std::ranges::any_of(graph.nodes(), [&](const Node* node) {
    return !node->onGpu && (reads(&node->gate) || std::ranges::any_of(node->declared().inputs, reads));
  });
}

}  // namespace

Transfers::Transfers(const Graph& graph, HostProducts& host, DeviceProducts& device) : host_(host), device_(device) {
  for (const Product& product : graph.products()) {
    std::vector<ColumnInfo>& columns = hostColumns_.emplace_back();
    if (product.table() == nullptr) continue;
    for (std::uint32_t column = 0; column < product.table()->columns.size(); ++column) {
      if (isReadOnHost(graph, product, column)) columns.push_back(product.table()->columns[column]);
    }
  }
}

void Transfers::upload(Products products) {
  for (const std::uint32_t product : products) {
    const HostProducts::Slot& slot = host_[product];
    std::uint64_t rows = 0;
    for (std::uint32_t event = 0; event < slot.events(); ++event) rows += slot.rows(event).rows;
    const BatchExtent& table = device_.makeForUpload(product, rows);

    std::uint32_t* offsets = device_.offsets().toSend(table.offsets);
    for (std::uint32_t i = 0; i < slot.events(); ++i) offsets[i + 1] = offsets[i] + slot.rows(i).rows;
  }
  device_.offsets().sendFrom(device_.table(products.front()).offsets, device_.stream());
  for (const std::uint32_t product : products) uploadRows(product);
}

/// Events that lie next to each other on the host go in one copy.
void Transfers::uploadRows(std::uint32_t product) {
  const TableInfo& info = *host_[product].product->table();
  const BatchExtent& table = device_.table(product);
  Extent target{table.data, table.capacity};
  Extent gathered;
  const auto sendGathered = [&] {
    if (gathered.rows == 0) return;
    copyRowsAsync(info, target, gathered, device_.stream());
    target.first += gathered.rows;
  };

  for (std::uint32_t index = 0; index < table.events; ++index) {
    const Extent event = host_[product].rows(index);
    if (event.rows == 0) continue;
    if (gathered.rows > 0 && follows(info, gathered, event)) {
      gathered.rows += event.rows;
    } else {
      sendGathered();
      gathered = event;
    }
  }
  sendGathered();
}

void Transfers::requestSizes(Products products) {
  device_.requestSizes();
  for (const std::uint32_t product : products) {
    if (device_.table(product).offsets == nullptr) download(product);
  }
}

bool Transfers::hasRowsToRequest(Products products) const {
  return std::ranges::any_of(products, [&](std::uint32_t product) {
    const BatchExtent& table = device_.table(product);
    return table.offsets != nullptr && device_.withHostOffsets(table).begin(table.events) > 0;
  });
}

void Transfers::requestRows(Products products) {
  for (const std::uint32_t product : products) {
    if (device_.table(product).offsets != nullptr) download(product);
  }
}

void Transfers::download(std::uint32_t product) {
  HostProducts::Slot& slot = host_[product];
  const BatchExtent table = device_.withHostOffsets(device_.table(product));
  const std::uint32_t rows = table.begin(table.events);
  if (rows > table.capacity) throw std::logic_error(fmt::format("{} has more rows than room", slot.product->name));

  const Extent target = slot.storage->resize(rows);
  const TableInfo wanted{slot.product->table()->name, hostColumns_[product]};
  copyRowsAsync(wanted, target, {table.data, table.capacity, 0, rows}, device_.stream());
  for (std::uint32_t event = 0; event <= table.events; ++event) slot.offsets[event] = table.begin(event);
}

}  // namespace pixreco::detail
