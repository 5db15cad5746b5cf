#include "Fields.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>

#include <pixreco/io/detail/Numbers.h>

namespace pixreco::detail {
namespace {

constexpr std::size_t noMark = std::string_view::npos;

bool isBlank(char letter) { return letter == ' ' || letter == '\t'; }

/// The place of the mark that closes a quoted field, searched from a place inside it. A doubled mark is text.
std::size_t closingMark(std::string_view text, std::size_t from) {
  std::size_t mark = text.find('"', from);
  while (mark != noMark && mark + 1 < text.size() && text[mark + 1] == '"') mark = text.find('"', mark + 2);
  return mark;
}

/// Walks through a line from left to right.
class FieldCursor {
 public:
  FieldCursor(std::string_view line, char separator) : line_(line), separator_(separator) {}

  std::size_t place() const { return place_; }
  bool atEnd() const { return place_ == line_.size(); }
  bool atQuotationMark() const { return !atEnd() && line_[place_] == '"'; }
  void moveTo(std::size_t place) { place_ = place; }

  /// A tab is no blank where it parts the fields.
  void skipBlanks() {
    while (!atEnd() && isBlank(line_[place_]) && !(separator_ == '\t' && line_[place_] == '\t')) ++place_;
  }

  /// Moves to the next separator. Returns the text on the way, without blanks at its end.
  std::string_view takeText() {
    const std::size_t begin = place_;
    std::size_t end = begin;
    if (separator_ == ' ') {
      while (end < line_.size() && !isBlank(line_[end])) ++end;
    } else {
      while (end < line_.size() && line_[end] != separator_) ++end;
    }
    place_ = end;
    while (end > begin && isBlank(line_[end - 1])) --end;
    return {line_.data() + begin, end - begin};
  }

 private:
  std::string_view line_;
  char separator_;
  std::size_t place_ = 0;
};

}  // namespace

Quoting splitFields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  FieldCursor cursor(line, separator);
  while (true) {
    cursor.skipBlanks();
    if (separator == ' ' && cursor.atEnd()) return Quoting::Closed;

    if (cursor.atQuotationMark()) {
      const std::size_t opening = cursor.place();
      const std::size_t closing = closingMark(line, opening + 1);
      if (closing == noMark) return Quoting::Open;
      std::string_view field = line.substr(opening + 1, closing - opening - 1);
      cursor.moveTo(closing + 1);
      const std::string_view rest = cursor.takeText();
      if (!rest.empty() && field.find_first_of("\r\n") != noMark) return Quoting::Misplaced;
      // Text such as `"6" wafer` was not meant as a quoted field, so it is kept as it was typed.
      if (!rest.empty()) field = line.substr(opening, closing + 1 + rest.size() - opening);
      while (!field.empty() && isBlank(field.front())) field.remove_prefix(1);
      while (!field.empty() && isBlank(field.back())) field.remove_suffix(1);
      fields.push_back(field);
    } else {
      fields.push_back(cursor.takeText());
    }

    if (cursor.atEnd()) return Quoting::Closed;
    cursor.moveTo(cursor.place() + 1);
  }
}

bool closesQuotedField(std::string_view text) { return closingMark(text, 0) != noMark; }

std::string withSingleMarks(std::string_view field) {
  std::string text;
  for (std::size_t i = 0; i < field.size(); ++i) {
    text += field[i];
    if (field.substr(i).starts_with("\"\"")) ++i;
  }
  return text;
}

bool isNumber(std::string_view text) { return parseNumber<long double>(inPlainSpelling(text)).has_value(); }

std::string inPlainSpelling(std::string_view text) {
  constexpr std::string_view typesetMinus = "\xE2\x88\x92";
  std::string changed;
  if (text.starts_with(typesetMinus)) {
    changed.push_back('-');
    text.remove_prefix(typesetMinus.size());
  }
  changed.append(text);
  std::ranges::replace(changed, ',', '.');
  return changed;
}

std::string inLowerCase(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

}  // namespace pixreco::detail
