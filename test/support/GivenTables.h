#pragma once

#include <string>
#include <vector>

#include <pixreco/framework/ModuleTest.h>

#include "Reconstruct.h"

namespace pixreco::test {

/// A copy of a table as a list of rows, which a test can change and hand to a ModuleTest.
template <class T>
std::vector<typename T::Row> rowsOf(View<const T> table) {
  std::vector<typename T::Row> rows;
  for (std::uint32_t i = 0; i < table.rows(); ++i) rows.push_back(table[i]);
  return rows;
}

template <class T>
std::vector<typename T::Row> rowsOf(const HostTable<T>& table) {
  return rowsOf(table.view());
}

/// The first difference between a module's output and the table that is wanted. It is empty if there is none.
template <class T>
std::string outputDifference(const ModuleTest::Results& results, const std::string& output, std::size_t event,
                             const HostTable<T>& want) {
  const View<const T> got = results.table<T>(output, event);
  return difference(AnyTable(T::info, got.extent_), AnyTable(T::info, want.view().extent_));
}

}  // namespace pixreco::test
