// No loop here looks for the end of the text. The text ends with a line feed, at which each of them stops.
#include <limits>

#include <pixreco/io/detail/PlainRows.h>

#include "TextHeader.h"

namespace pixreco::detail {
namespace {

/// A number with no more digits than this fits in 64 bits.
constexpr std::ptrdiff_t mostDigits = std::numeric_limits<std::uint64_t>::digits10;

/// Appends the digits that follow to `value`, and returns where they end.
const char* readDigits(const char* letter, std::uint64_t& value) {
  for (; *letter >= '0' && *letter <= '9'; ++letter) value = 10 * value + (*letter - '0');
  return letter;
}

/// Returns where the number ends, or null if no plain number stands here.
const char* readNumber(const char* begin, PlainNumber& number) {
  std::uint64_t digits = 0;
  const char* point = readDigits(begin, digits);
  std::ptrdiff_t decimals = 0;
  const char* end = point;
  if (*point == '.') {
    end = readDigits(point + 1, digits);
    decimals = end - (point + 1);
  }
  if (point == begin || (point - begin) + decimals > mostDigits) return nullptr;
  number = {digits, static_cast<std::uint32_t>(decimals)};
  return end;
}

}  // namespace

/// Both sides of the division are exact, so the result is the one that parsing the text gives.
long double PlainNumber::value() const {
  std::uint64_t divisor = 1;
  for (std::uint32_t i = 0; i < decimals; ++i) divisor *= 10;
  return static_cast<long double>(digits) / divisor;
}

PlainRows::PlainRows(TextTable& table, const std::vector<std::size_t>& fields)
    : lines_(&table.lines_), separator_(table.header_->separator), fields_(table.header_->names.size()) {
  for (const std::size_t field : fields) fields_[field].isRead = true;
  for (const unsigned char letter : {separator_, '\n', '\r', '\t', '"', '#'}) endsText_[letter] = true;
}

const char* PlainRows::skipText(const char* letter) const {
  while (!endsText_[static_cast<unsigned char>(*letter)]) ++letter;
  return letter;
}

bool PlainRows::peek() {
  const std::string_view text = lines_->linesAhead();
  if (text.empty()) return false;

  const char* letter = text.data();
  for (Field& field : fields_) {
    while (*letter == ' ') ++letter;
    letter = field.isRead ? readNumber(letter, field.number) : skipText(letter);
    if (letter == nullptr) return false;
    if (&field == &fields_.back()) break;
    if (*letter != separator_) return false;
    ++letter;
  }
  if (*letter == '\r') ++letter;
  if (*letter != '\n') return false;
  lineBytes_ = letter + 1 - text.data();
  return true;
}

}  // namespace pixreco::detail
