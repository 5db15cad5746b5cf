#include "TextPixels.h"

namespace pixreco::input {
namespace {

/// Takes a whole number that fits, written as 7 or as 7.0. An absent column leaves the value as it is.
template <class Whole>
bool takeWhole(const detail::PlainNumber* number, Whole& value) {
  if (number == nullptr) return true;
  std::uint64_t digits = number->digits;
  if (number->decimals > 0) {
    if (number->decimals > 1 || digits % 10 != 0) return false;
    digits /= 10;
  }
  value = static_cast<Whole>(digits);
  return value == digits;
}

TextTable openText(const std::filesystem::path& path, const PixelFormat& format) {
  if (format.header.empty()) return {path, format.requiredNames()};
  return {path, format.requiredNames(), format.header};
}

}  // namespace

TextPixels::TextPixels(const PixelFile& file, const PixelFormat& format)
    : PixelTable(file, format), table_(openText(file.path, format)) {
  locateColumns();
  std::vector<std::size_t> fields;
  for (const auto& [quantity, field] : columns_) {
    textColumns_.emplace(quantity, table_.column(columnNames()[field]));
    fields.push_back(field);
  }
  // This refuses a column such as `ADC (counts)`, which would otherwise be ignored.
  if (!has(Quantity::Adc) && format.names.nameOf(Quantity::Adc)) table_.column(ourNameOf(Quantity::Adc));

  plainRows_.emplace(table_, fields);
  plain_ = {.event = plainNumberOf(Quantity::Event),
            .time = plainNumberOf(Quantity::Time),
            .module = plainNumberOf(has(Quantity::DetId) ? Quantity::DetId : Quantity::Module),
            .row = plainNumberOf(Quantity::Row),
            .col = plainNumberOf(Quantity::Col),
            .adc = plainNumberOf(Quantity::Adc)};
}

const detail::PlainNumber* TextPixels::plainNumberOf(Quantity quantity) const {
  return has(quantity) ? &(*plainRows_)[columns_.at(quantity)] : nullptr;
}

bool TextPixels::next() { return readPlainRow() || readAnyRow(); }

/// Returns false, without moving on, for any row that needs a second look.
bool TextPixels::readPlainRow() {
  if (!plainRows_->peek()) return false;
  if (!takeWhole(plain_.event, row_.event) || !takeWhole(plain_.module, row_.module)) return false;
  if (!takeWhole(plain_.row, row_.row) || !takeWhole(plain_.col, row_.col)) return false;
  if (format_.chargeScale) {
    const std::optional<std::uint16_t> counts = scaled(plain_.adc->value());
    if (!counts) return false;
    row_.adc = *counts;
  } else if (!takeWhole(plain_.adc, row_.adc)) {
    return false;
  }
  if (plain_.time != nullptr) row_.time = plain_.time->value();
  if (row_.problem) row_.problem = nullptr;
  row_.line = plainRows_->line();
  plainRows_->pass();
  return true;
}

bool TextPixels::readAnyRow() {
  try {
    if (!table_.next()) return false;
  } catch (const std::runtime_error&) {
    // A damaged line that still says which event it is in fails only that event.
    if (!has(Quantity::Event)) throw;
    const std::optional<std::uint64_t> event = table_.salvage(textColumns_.at(Quantity::Event));
    if (!event) throw;
    row_.event = *event;
    row_.line = table_.line();
    row_.problem = std::current_exception();
    return true;
  }
  readRow(table_.line());
  return true;
}

std::uint64_t TextPixels::whole(Quantity quantity, std::uint64_t highest) const {
  return table_.whole(textColumns_.at(quantity), highest);
}

long double TextPixels::real(Quantity quantity) const { return table_.preciseReal(textColumns_.at(quantity)); }

}  // namespace pixreco::input
