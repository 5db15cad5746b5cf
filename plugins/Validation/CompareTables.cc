#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include <pixreco/framework/Module.h>

namespace pixreco {
namespace {

/// The first row in which a column differs. The tables have the same columns and the same number of rows.
std::optional<std::size_t> firstDifference(const AnyTable& a, const AnyTable& b, std::size_t column) {
  const std::span<const std::byte> bytesOfA = a.bytes(column);
  const std::span<const std::byte> bytesOfB = b.bytes(column);
  // Nearly all columns are equal, and memcmp finds that much faster than mismatch does.
  if (bytesOfA.empty() || std::memcmp(bytesOfA.data(), bytesOfB.data(), bytesOfA.size()) == 0) return std::nullopt;
  const std::size_t byte = std::ranges::mismatch(bytesOfA, bytesOfB).in1 - bytesOfA.begin();
  return byte / a.info().columns[column].width;
}

std::string valueText(const AnyTable& table, std::size_t column, std::size_t row) {
  // The plus sign makes a bool or a byte print as a number.
  return table.visit(column, [row](auto values) { return fmt::format("{}", +values[row]); });
}

}  // namespace

struct CompareTables : Analyzer {
  Input<AnyTable> a{this, "a", "A table"};
  Input<AnyTable> b{this, "b", "The table that must equal it"};
  State<std::uint64_t> rows{this};

  void analyze(const Event& event) const override {
    const AnyTable first = event[a];
    const AnyTable second = event[b];
    const TableInfo& info = first.info();
    if (!isSameTable(info, second.info()))
      throw std::runtime_error(fmt::format("a is {}, but b is {}", info.name, second.info().name));
    if (first.rows() != second.rows())
      throw std::runtime_error(fmt::format("a has {} rows, but b has {}", first.rows(), second.rows()));

    for (std::size_t column = 0; column < info.columns.size(); ++column) {
      const std::optional<std::size_t> row = firstDifference(first, second, column);
      if (!row) continue;
      throw std::runtime_error(fmt::format("{} of row {} is {} in a, but {} in b", info.columns[column].name, *row,
                                           valueText(first, column, *row), valueText(second, column, *row)));
    }
    event[rows] += first.rows();
  }

  void endJob(Summary& summary) override { summary.add("equal rows", static_cast<double>(rows.merged())); }
};
PIXRECO_MODULE(CompareTables, "Fails the job unless two tables are equal to the bit");

}  // namespace pixreco
