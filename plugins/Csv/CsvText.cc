#include "CsvText.h"

#include <fmt/compile.h>

#include <algorithm>
#include <limits>

#include "CsvFormat.h"

namespace pixreco::csv {
namespace {

/// Enough for a comma and any number. The longest is a double such as -2.2250738585072014e-308.
constexpr std::size_t maxFieldLength = 32;

/// A float gets the fewest digits that read back as the same bits, and a bool becomes 0 or 1.
/// Without `nonnull`, GCC 14 warns of a branch that fmt 12 takes only for a null pointer.
template <class T>
[[gnu::nonnull]] char* printValue(char* end, const std::byte* values, std::uint32_t row) {
  using Printed = std::conditional_t<sizeof(T) == 1, int, T>;
  const Printed value = reinterpret_cast<const T*>(values)[row];  // NOLINT(bugprone-signed-char-misuse): a number
  return fmt::format_to(end, FMT_COMPILE("{}"), value);
}

/// A column, with the function for its type already looked up.
struct PrintedColumn {
  const std::byte* values;
  char* (*print)(char* end, const std::byte* values, std::uint32_t row);
};

/// The edges of an axis's cells, from minus to plus infinity.
std::vector<double> cellEdges(const Axis& axis) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<double> edges = {-infinity};
  for (const double edge : axis.edges()) edges.push_back(edge);
  edges.push_back(infinity);
  return edges;
}

}  // namespace

std::string headerOf(const StoredTable& table) {
  std::string header = "event";
  for (const ColumnInfo& column : table.info().columns) header += ',' + headerName(column);
  return header + '\n';
}

void appendRows(Text& text, std::uint64_t event, const AnyTable& table) {
  if (table.rows() == 0) return;
  std::vector<PrintedColumn> columns(table.info().columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].values = table.bytes(i).data();
    columns[i].print = visitType(table.info().columns[i].type, []<class T>(T) { return &printValue<T>; });
  }
  const fmt::format_int eventText(event);
  const std::size_t maxLineLength = (1 + columns.size()) * maxFieldLength;

  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    // Making room once for the whole line is much faster than checking for each character.
    const std::size_t lineStart = text.size();
    text.resize(lineStart + maxLineLength);
    char* end = std::copy_n(eventText.data(), eventText.size(), text.data() + lineStart);
    for (const PrintedColumn& column : columns) {
      *end = ',';
      end = column.print(end + 1, column.values, row);
    }
    *end = '\n';
    text.resize(end + 1 - text.data());
  }
}

std::string eventsHeader(const std::vector<StoredTable>& tables) {
  std::string header = "event,run,luminosityBlock,position";
  for (const StoredTable& table : tables) header += ',' + rowCountName(table);
  return header + '\n';
}

void appendEvent(Text& text, const StoredEvent& event, std::span<const AnyTable> tables) {
  const fmt::appender end(text);
  fmt::format_to(end, FMT_COMPILE("{},{},{},{}"), event.id.event, event.id.run, event.id.luminosityBlock,
                 event.position);
  for (const AnyTable& table : tables) fmt::format_to(end, FMT_COMPILE(",{}"), table.rows());
  text.push_back('\n');
}

std::string histogramsHeader() { return "histogram,xLow,xHigh,yLow,yHigh,count,sum,sumOfSquares\n"; }

void appendCells(Text& text, const HistogramData& histogram) {
  const bool hasY = histogram.axes.size() == 2;
  const std::vector<double> xEdges = cellEdges(histogram.axes.front());
  const std::vector<double> yEdges = cellEdges(histogram.axes.back());
  const std::size_t yCells = hasY ? yEdges.size() - 1 : 1;
  const std::vector<double> sums = histogram.sums();
  const std::vector<double> sumsOfSquares = histogram.sumsOfSquares();

  for (std::size_t cell = 0; cell < histogram.counts.size(); ++cell) {
    const std::size_t x = cell / yCells;
    const std::size_t y = cell % yCells;
    const std::string yFields = hasY ? fmt::format("{},{}", yEdges[y], yEdges[y + 1]) : ",";
    const std::string sumFields = histogram.isProfile() ? fmt::format("{},{}", sums[cell], sumsOfSquares[cell]) : ",";
    fmt::format_to(fmt::appender(text), "{},{},{},{},{},{}\n", histogram.name, xEdges[x], xEdges[x + 1], yFields,
                   histogram.counts[cell], sumFields);
  }
}

}  // namespace pixreco::csv
