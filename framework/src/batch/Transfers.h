#pragma once

#include <span>
#include <vector>

#include "DeviceProducts.h"
#include "HostProducts.h"

namespace pixreco::detail {

/// Enqueues the copies of a batch's tables between the host and the GPU.
///
/// The host does not know how many rows a kernel has made, so a download takes two waits for the GPU:
///
///     requestSizes() -> wait -> requestRows() -> wait
class Transfers {
 public:
  using Products = std::span<const std::uint32_t>;

  Transfers(const Graph& graph, HostProducts& host, DeviceProducts& device);

  void upload(Products products);

  /// Also requests the tables that have a fixed number of rows, since those need no second wait.
  void requestSizes(Products products);
  /// Whether the other tables have any rows.
  bool hasRowsToRequest(Products products) const;
  void requestRows(Products products);

 private:
  void uploadRows(std::uint32_t product);
  void download(std::uint32_t product);

  HostProducts& host_;
  DeviceProducts& device_;
  std::vector<std::vector<ColumnInfo>> hostColumns_;  // for each product, the columns that the host reads
};

}  // namespace pixreco::detail
