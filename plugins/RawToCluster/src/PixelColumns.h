#pragma once

#include <algorithm>
#include <stdexcept>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/table/HostTable.h>

namespace pixreco::detail {

/// Copies four separate arrays into a table. Throws std::invalid_argument unless they have the same length.
inline HostTable<Pixels> tableOfPixels(std::span<const std::uint16_t> modules, std::span<const std::uint16_t> rows,
                                       std::span<const std::uint16_t> columns, std::span<const std::uint16_t> adc) {
  if (rows.size() != modules.size() || columns.size() != modules.size() || adc.size() != modules.size()) {
    throw std::invalid_argument("the columns of module, row, column and ADC differ in length");
  }
  HostTable<Pixels> table;
  const View<Pixels> pixels = table.builder().resize(modules.size());
  std::ranges::copy(modules, pixels.module().begin());
  std::ranges::copy(rows, pixels.row().begin());
  std::ranges::copy(columns, pixels.col().begin());
  std::ranges::copy(adc, pixels.adc().begin());
  return table;
}

}  // namespace pixreco::detail
