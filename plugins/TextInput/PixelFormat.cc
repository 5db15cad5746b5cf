#include "PixelFormat.h"

#include <fmt/format.h>

#include <stdexcept>

namespace pixreco::input {
namespace {

/// A column that the user has named must be there, even if it is one that a table can do without.
std::vector<Quantity> requiredQuantities(const PixelFormat& format) {
  std::vector<Quantity> quantities;
  if (format.grouping()) quantities.push_back(*format.grouping());
  if (format.names.isGiven(Quantity::Module)) quantities.push_back(Quantity::Module);
  if (format.names.isGiven(Quantity::DetId)) quantities.push_back(Quantity::DetId);
  quantities.push_back(Quantity::Row);
  quantities.push_back(Quantity::Col);
  if (format.names.isGiven(Quantity::Adc) || format.chargeScale) quantities.push_back(Quantity::Adc);
  return quantities;
}

}  // namespace

std::optional<Quantity> PixelFormat::grouping() const {
  if (hasTimeWindow) return Quantity::Time;
  if (names.nameOf(Quantity::Event)) return Quantity::Event;
  return std::nullopt;
}

std::vector<std::string> PixelFormat::requiredNames() const {
  std::vector<std::string> required;
  for (const Quantity quantity : requiredQuantities(*this)) required.push_back(*names.nameOf(quantity));
  return required;
}

std::map<Quantity, std::size_t> PixelFormat::locate(const std::vector<std::string>& columns) const {
  std::map<Quantity, std::size_t> located;
  const auto take = [&](Quantity quantity) {
    const std::optional<std::string> name = names.nameOf(quantity);
    const std::optional<std::size_t> column = name ? findColumn(columns, *name) : std::nullopt;
    if (!column || located.contains(quantity)) return;
    for (const auto& [other, otherColumn] : located) {
      if (otherColumn != *column) continue;
      throw std::invalid_argument(fmt::format("the column '{}' would be both {} and {}; name both in source.columns",
                                              *name, ourNameOf(other), ourNameOf(quantity)));
    }
    located[quantity] = *column;
  };

  for (const Quantity quantity : requiredQuantities(*this)) take(quantity);
  if (!located.contains(Quantity::DetId)) take(Quantity::Module);
  if (!located.contains(Quantity::Module)) take(Quantity::DetId);
  take(Quantity::Adc);
  return located;
}

std::string PixelFormat::adviceForMissing(const std::vector<std::string>& columns) const {
  if (columns.empty()) return "If it has no header, give one, as in --set 'source.header=[event, row, col, adc]'";
  std::vector<Quantity> wanted = requiredQuantities(*this);
  for (const Quantity quantity : {Quantity::Module, Quantity::Adc}) {
    if (guessColumn(quantity, columns)) wanted.push_back(quantity);
  }
  std::string advice = "Say which is which, as in " + names.flagFor(wanted, columns);
  if (grouping() == Quantity::Event && !guessColumn(Quantity::Event, columns) && !names.isGiven(Quantity::Event))
    advice += ". Without event numbers, set source.timeWindow, or write 'event: null' if each file is one event";
  return advice;
}

}  // namespace pixreco::input
