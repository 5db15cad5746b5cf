// The columns and rows of a text table. TextValues.cc turns its fields into numbers.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <pixreco/io/TextTable.h>

#include "Fields.h"
#include "TextHeader.h"

namespace pixreco {
namespace {

using detail::Quoting;

/// Whether a spreadsheet has written this in place of a value, as it does #N/A, #REF! or #NAME?.
bool isSpreadsheetError(std::string_view field) {
  if (field.find_first_of(" abcdefghijklmnopqrstuvwxyz") != std::string_view::npos) return false;
  return field == "#N/A" || field.ends_with('!') || field.ends_with('?');
}

}  // namespace

TextTable::TextTable(std::filesystem::path path, const std::vector<std::string>& required)
    : lines_(std::move(path)),
      header_(std::make_shared<const detail::TextHeader>(detail::TextHeader::find(lines_, required))) {}

TextTable::TextTable(std::filesystem::path path, const std::vector<std::string>& required,
                     const std::vector<std::string>& names)
    : lines_(std::move(path)),
      header_(std::make_shared<const detail::TextHeader>(detail::TextHeader::given(lines_, required, names))) {}

void TextTable::seek(Position position) {
  fields_.clear();
  lines_.seek(position);
}

const std::vector<std::string>& TextTable::columnNames() const { return header_->names; }

TextTable::Column TextTable::column(const std::string& name) const {
  if (std::ranges::count(header_->lowerCaseNames, detail::inLowerCase(name)) > 1)
    failAt(header_->line, fmt::format("two columns are named {}", name));

  const std::optional<std::size_t> field = header_->fieldOf(name);
  if (field) {
    askedFor_.resize(header_->names.size());
    askedFor_[*field] = true;
  } else if (const std::optional<std::size_t> alike = header_->fieldResembling(name)) {
    failAt(header_->line, fmt::format("the column '{}' looks like {}; name it exactly so, or quite differently",
                                      header_->names[*alike], name));
  }
  return {name, field};
}

bool TextTable::isRead(std::size_t field) const {
  return (field < askedFor_.size() && askedFor_[field]) || std::ranges::binary_search(header_->requiredFields, field);
}

std::optional<std::string> TextTable::ignoredColumnsNote() const {
  std::vector<std::string> ignored;
  for (std::size_t field = 0; field < header_->names.size(); ++field) {
    if (!isRead(field) && !header_->names[field].empty()) ignored.push_back(fmt::format("'{}'", header_->names[field]));
  }
  if (ignored.empty()) return std::nullopt;
  return fmt::format("{}:{}: ignoring the column{} {}", lines_.path().string(), header_->line,
                     ignored.size() > 1 ? "s" : "", fmt::join(ignored, ", "));
}

bool TextTable::next() {
  fields_.clear();
  while (lines_.next()) {
    if (!splitRow()) continue;
    checkFieldCount();
    return true;
  }
  fields_.clear();
  return false;
}

/// Splits the current line. Returns false if it is no row, but blank, a comment, or the header once more.
bool TextTable::splitRow() {
  if (isComment()) return false;
  if (lines_.hasQuotationMark()) {
    splitWithQuotedLines();
  } else {
    detail::splitFields(lines_.text(), header_->separator, fields_);
  }
  if (std::ranges::all_of(fields_, &std::string_view::empty)) return false;
  return !std::ranges::equal(fields_, header_->names);  // The header recurs in files that were joined with cat.
}

bool TextTable::isComment() {
  const std::string_view line = lines_.text();
  const std::size_t first = line.find_first_not_of(' ');
  if (first == std::string_view::npos || line[first] != '#') return false;

  detail::splitFields(line, header_->separator, fields_);
  if (fields_.size() != header_->names.size()) return true;
  if (isSpreadsheetError(fields_.front())) return false;

  // In a first column that may hold text, the # can begin a value such as "#5". Then the row has its numbers.
  if (isRead(0) || fields_.front() == "#") return true;
  const std::vector<std::size_t>& required = header_->requiredFields;
  return !std::ranges::all_of(required, [&](std::size_t field) { return detail::isNumber(fields_[field]); });
}

/// Splits a row that may go on over several lines, inside quotation marks.
void TextTable::splitWithQuotedLines() {
  Quoting quoting = detail::splitFields(lines_.text(), header_->separator, fields_);
  if (quoting == Quoting::Closed) return;

  constexpr std::string_view advice = "; to begin a field with this mark, quote the field and double the mark";
  constexpr std::size_t maxFieldsOverLines = 1000;
  std::size_t splits = 0;
  while (quoting == Quoting::Open) {
    fields_.clear();  // Joining lines may move the text that they view.
    const std::size_t known = lines_.text().size();
    if (known > detail::TextLines::maxLineBytes || !lines_.joinNext())
      fail(fmt::format("a quotation mark is never closed{}", advice));
    if (!detail::closesQuotedField(lines_.text().substr(known))) continue;
    // Each such field has the row split anew, so their number must be bounded.
    if (++splits > maxFieldsOverLines) fail(fmt::format("more than {} fields span lines", maxFieldsOverLines));
    quoting = detail::splitFields(lines_.text(), header_->separator, fields_);
  }
  if (quoting == Quoting::Misplaced) {
    fields_.clear();
    fail(fmt::format("a quotation mark is closed only in the middle of a field on line {}{}",
                     lines_.nextPosition().line - 1, advice));
  }
  checkNoRowIsQuoted();
}

/// Two stray marks, such as ditto marks in a column of notes, make valid CSV in which the rows between are lost.
void TextTable::checkNoRowIsQuoted() const {
  std::vector<std::string_view> pieces;
  for (const std::string_view field : fields_) {
    if (field.find_first_of("\r\n") == std::string_view::npos) continue;
    std::string oneLine(field);
    std::erase(oneLine, '"');
    std::ranges::replace(oneLine, '\r', header_->separator);
    std::ranges::replace(oneLine, '\n', header_->separator);
    detail::splitFields(oneLine, header_->separator, pieces);
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(pieces, detail::isNumber));
    if (pieces.size() >= header_->names.size() && numbers >= std::max<std::size_t>(header_->requiredFields.size(), 2)) {
      fail(
          fmt::format("a quotation mark is closed only on line {}, and the text between looks like a row; write a "
                      "lone mark as \"\"\"\"",
                      lines_.nextPosition().line - 1));
    }
  }
}

/// A row may leave out its last fields, unless they are read. It may have more than the header, if those are empty.
void TextTable::checkFieldCount() const {
  if (!header_->requiredFields.empty() && fields_.size() <= header_->requiredFields.back()) failFieldCount();
  for (std::size_t field = header_->names.size(); field < fields_.size(); ++field) {
    if (!fields_[field].empty()) failFieldCount();
  }
}

void TextTable::failFieldCount() const {
  fail(fmt::format("the line has {} fields, but the header has {}", fields_.size(), header_->names.size()));
}

}  // namespace pixreco
