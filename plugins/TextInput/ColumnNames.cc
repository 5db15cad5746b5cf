#include "ColumnNames.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include <pixreco/framework/Parameter.h>

namespace pixreco::input {
namespace {

/// Our name for each quantity, and then others that people use. Those are only ever suggested, since `x` may be a
/// row in one laboratory and a column in the next.
const std::map<Quantity, std::vector<std::string>> usualNames = {
    {Quantity::Event, {"event", "event_number", "event_id", "eventid", "evt", "trigger_number", "trigger_id"}},
    {Quantity::Time, {"time", "timestamp", "time_stamp", "toa", "t"}},
    {Quantity::Module, {"module", "plane", "chip", "sensor", "layer"}},
    {Quantity::DetId, {"detId", "det_id", "geometry_id"}},
    {Quantity::Row, {"row", "y", "channel0"}},
    {Quantity::Col, {"col", "column", "x", "channel1"}},
    {Quantity::Adc, {"adc", "charge", "tot", "value", "signal"}}};

std::string asYaml(const std::optional<std::string>& name) {
  if (!name) return "null";
  const auto isPlain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return std::ranges::all_of(*name, isPlain) ? *name : detail::quotedText(*name);
}

}  // namespace

std::string ourNameOf(Quantity quantity) { return usualNames.at(quantity).front(); }

std::optional<std::size_t> findColumn(const std::vector<std::string>& columns, const std::string& name) {
  const auto isAlike = [&](const std::string& column) { return boost::iequals(column, name, std::locale::classic()); };
  auto found = std::ranges::find(columns, name);
  if (found == columns.end()) found = std::ranges::find_if(columns, isAlike);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

std::optional<std::string> guessColumn(Quantity quantity, const std::vector<std::string>& columns) {
  for (const std::string& name : usualNames.at(quantity)) {
    if (const std::optional<std::size_t> column = findColumn(columns, name)) return columns[*column];
  }
  return std::nullopt;
}

ColumnNames ColumnNames::read(const Setting& setting) {
  std::vector<std::string> keys;
  for (const Quantity quantity : allQuantities) keys.push_back(ourNameOf(quantity));
  setting.allowOnly(keys);

  ColumnNames names;
  for (const Quantity quantity : allQuantities) {
    const Setting* entry = setting.find(ourNameOf(quantity));
    if (entry == nullptr) continue;
    const bool isIndispensable = quantity == Quantity::Row || quantity == Quantity::Col || quantity == Quantity::Time;
    names.given_[quantity] = isIndispensable ? entry->as<std::string>() : entry->as<std::optional<std::string>>();
  }
  if (names.isGiven(Quantity::Module) && names.isGiven(Quantity::DetId))
    setting.fail("both module and detId say where a pixel is; give only one of them");
  return names;
}

std::string ColumnNames::text() const {
  std::vector<std::string> entries;
  for (const auto& [quantity, name] : given_) entries.push_back(ourNameOf(quantity) + ": " + asYaml(name));
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::optional<std::string> ColumnNames::nameOf(Quantity quantity) const {
  return given_.contains(quantity) ? given_.at(quantity) : ourNameOf(quantity);
}

std::string ColumnNames::flagFor(const std::vector<Quantity>& wanted, const std::vector<std::string>& columns) const {
  ColumnNames completed = *this;
  for (const Quantity quantity : wanted) {
    const std::optional<std::string> name = nameOf(quantity);
    if (name && !findColumn(columns, *name))
      completed.given_[quantity] = guessColumn(quantity, columns).value_or("NAME");
  }
  // An apostrophe in a name would end the shell's quotation.
  return fmt::format("--set 'source.columns={}'", boost::replace_all_copy(completed.text(), "'", "'\\''"));
}

}  // namespace pixreco::input
