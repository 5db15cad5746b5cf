#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pixreco/framework/Setting.h>

namespace pixreco::input {

/// What a column of a table of pixels can hold.
enum class Quantity { Event, Time, Module, DetId, Row, Col, Adc };

inline constexpr std::array allQuantities = {Quantity::Event, Quantity::Time, Quantity::Module, Quantity::DetId,
                                             Quantity::Row,   Quantity::Col,  Quantity::Adc};

/// Our name for it, which is also the default name of its column.
std::string ourNameOf(Quantity quantity);

/// The index of a table's column with this name, in any letter case. One that is spelled exactly so comes first.
std::optional<std::size_t> findColumn(const std::vector<std::string>& columns, const std::string& name);

/// The column whose name test beams often use for the quantity, if there is one.
std::optional<std::string> guessColumn(Quantity quantity, const std::vector<std::string>& columns);

/// The parameter `columns`: what a file calls the quantities.
class ColumnNames {
 public:
  static ColumnNames read(const Setting& setting);
  std::string text() const;

  /// Nothing if the configuration says that the files have no such column.
  std::optional<std::string> nameOf(Quantity quantity) const;
  /// Whether the configuration names a column for it.
  bool isGiven(Quantity quantity) const { return given_.contains(quantity) && given_.at(quantity).has_value(); }

  /// The flag that adds the wanted quantities which a table with these columns lacks. It has NAME for a column
  /// that cannot be guessed.
  std::string flagFor(const std::vector<Quantity>& wanted, const std::vector<std::string>& columns) const;

 private:
  std::map<Quantity, std::optional<std::string>> given_;
};

}  // namespace pixreco::input
