// Turns tables, events and histograms into lines of text.
#pragma once

#include <fmt/format.h>

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::csv {

using Text = fmt::memory_buffer;

std::string headerOf(const StoredTable& table);
/// Appends a line for each row, led by the event's number.
void appendRows(Text& text, std::uint64_t event, const AnyTable& table);

std::string eventsHeader(const std::vector<StoredTable>& tables);
/// Appends the event's line of events.csv.
void appendEvent(Text& text, const StoredEvent& event, std::span<const AnyTable> tables);

std::string histogramsHeader();
/// Appends a line for each cell.
void appendCells(Text& text, const HistogramData& histogram);

}  // namespace pixreco::csv
