// Splits a line of a text table into its fields.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pixreco::detail {

/// What the quotation marks of a line amount to.
enum class Quoting {
  Closed,
  Open,       ///< The last field goes on in the next line.
  Misplaced,  ///< A field spans lines, and more text follows its closing mark.
};

/// Gives views of the line's fields, without the blanks around them. The separator ' ' stands for any run of blanks.
///
/// A quotation mark opens a field only at the field's start, so `6" wafer` is plain text. A quoted field is given
/// without its outer marks. Doubled marks inside it stay doubled, since no number has any.
Quoting splitFields(std::string_view line, char separator, std::vector<std::string_view>& fields);

/// Whether the text has the quotation mark that closes a field which an earlier line has opened.
bool closesQuotedField(std::string_view text);

/// A field's text with each doubled quotation mark made single.
std::string withSingleMarks(std::string_view field);

/// Whether the text spells a number, with a decimal point or a decimal comma.
bool isNumber(std::string_view text);

/// A number as parseNumber takes it: with a point for a decimal comma, and a hyphen for a typeset minus sign.
std::string inPlainSpelling(std::string_view text);
std::string inLowerCase(std::string_view text);

}  // namespace pixreco::detail
