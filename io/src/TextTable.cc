#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include <pixreco/io/InputFile.h>
#include <pixreco/io/TextTable.h>
#include <pixreco/io/detail/Numbers.h>

namespace pixreco {
namespace {

constexpr std::size_t maxLineBytes = 1 << 20, maxLinesBeforeHeader = 100;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// Without a unit in brackets, and without marks between its words.
std::string bareName(const std::string& name) {
  std::string bare = name.substr(0, name.find_first_of("([/"));
  std::erase_if(bare, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return bare;
}

std::string withDecimalPoint(std::string text) {
  std::ranges::replace(text, ',', '.');
  return text;
}

}  // namespace

TextTable::TextTable(std::filesystem::path path, const std::vector<std::string>& required)
    : path_(InputFile(std::move(path)).path()), stream_(path_, std::ios::binary) {
  findHeader(required);
}

void TextTable::findHeader(const std::vector<std::string>& required) {
  std::vector<std::string> fewestMissing = required;
  std::size_t nearestLine = 1;
  while (nextLine_ <= maxLinesBeforeHeader && readLine(false)) {
    if (line_ == 1 && text_.starts_with(byteOrderMark)) text_.erase(0, byteOrderMark.size());
    if (text_.starts_with('#')) text_.erase(0, 1);  // as NumPy writes a header
    if (text_.find('\0') != std::string::npos) fail("this is not UTF-8 text; save the file as CSV in UTF-8");
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      separator_ = separator;
      split();
      names_ = header_ = fields_;
      for (std::string& name : header_) boost::to_lower(name);
      headerLine_ = line_;
      std::vector<std::string> missing = required;
      std::erase_if(missing, [&](const std::string& name) {
        return std::ranges::count(header_, boost::to_lower_copy(name)) > 0;
      });
      if (missing.empty()) return;
      if (missing.size() < fewestMissing.size()) std::tie(fewestMissing, nearestLine) = std::pair(missing, line_);
    }
  }
  failAt(nearestLine, fmt::format("the header lacks the column{} {}", fewestMissing.size() > 1 ? "s" : "",
                                  fmt::join(fewestMissing, ", ")));
}

TextTable::Column TextTable::column(const std::string& name) const {
  const std::string lower = boost::to_lower_copy(name);
  if (std::ranges::count(header_, lower) > 1) failAt(headerLine_, fmt::format("two columns are named {}", name));
  const auto found = std::ranges::find(header_, lower);
  if (const auto alike = std::ranges::find(header_, lower, bareName);
      found == header_.end() && alike != header_.end()) {
    failAt(headerLine_,
           fmt::format("the column '{}' looks like {}; name it exactly so, or quite differently", *alike, name));
  }
  return {name, found == header_.end() ? std::nullopt : std::optional<std::size_t>(found - header_.begin())};
}

bool TextTable::readLine(bool quotesSpanLines) {
  text_.clear();
  line_ = nextLine_;
  std::streambuf& input = *stream_.rdbuf();
  bool quoted = false;
  for (int letter = 0; (letter = input.sbumpc()) != EOF;) {
    ++bytesRead_;
    if (letter == '\r' && input.sgetc() == '\n') continue;
    if (letter == '"' && quotesSpanLines) quoted = !quoted;
    if (letter == '\r' || letter == '\n') {
      ++nextLine_;
      if (!quoted) return true;
    }
    text_ += static_cast<char>(letter);
    if (text_.size() > maxLineBytes && !quoted) fail(fmt::format("the line is longer than {} bytes", maxLineBytes));
    if (text_.size() > maxLineBytes) break;
  }
  if (quoted) fail("a quotation mark is never closed");
  return !text_.empty();
}

void TextTable::split() {
  using Separator = boost::escaped_list_separator<char>;
  fields_.clear();
  for (const std::string& field : boost::tokenizer<Separator>(text_, Separator("", std::string(1, separator_), "\""))) {
    boost::trim_if(fields_.emplace_back(field), [](char letter) { return letter == ' ' || letter == '\t'; });
    if (separator_ == ' ' && fields_.back().empty()) fields_.pop_back();
  }
}

bool TextTable::next() {
  const auto blank = [](const std::string& field) { return field.empty(); };
  do {
    fields_.clear();
    if (!readLine(true)) return false;
    split();
  } while (std::ranges::all_of(fields_, blank));

  const auto used = [&](const std::vector<std::string>& fields) {
    return fields.rend() - std::find_if_not(fields.rbegin(), fields.rend(), blank);
  };
  if (std::ssize(fields_) < used(header_) || used(fields_) > std::ssize(header_)) {
    fail(fmt::format("the line has {} fields, but the header has {}", fields_.size(), header_.size()));
  }
  return true;
}

const std::string& TextTable::text(const Column& column) const {
  if (!has(column)) fail(fmt::format("{} has no value", column.name));
  return fields_[column.field.value_or(0)];
}

std::uint64_t TextTable::whole(const Column& column, std::uint64_t highest) const {
  const std::string& field = text(column);
  if (const auto plain = detail::parseNumber<std::uint64_t>(field); plain && *plain <= highest) return *plain;

  const auto reject = [&](std::string_view cause) {
    fail(fmt::format("{} is '{}', which {}", column.name, field, cause));
  };
  const std::string decimal = withDecimalPoint(field);
  const long double value = detail::parseNumber<long double>(decimal).value_or(NAN);
  if (!std::isfinite(value)) reject("is not a number");
  if (value < 0) reject("is negative");
  if (value != std::floor(value)) reject("is not a whole number");
  if (value >= 1 && value < 1000 && decimal.ends_with(".000"))
    reject("could mean thousands or decimals; write it without either");
  if (value > highest) reject(fmt::format("is above {}", highest));
  return static_cast<std::uint64_t>(value);
}

float TextTable::real(const Column& column) const {
  const auto value = detail::parseNumber<float>(withDecimalPoint(text(column)));
  if (!value || !std::isfinite(*value))
    fail(fmt::format("{} is '{}', which is not a number", column.name, text(column)));
  if (const std::string& field = text(column);
      separator_ == ',' && std::abs(*value) >= 1 && field.size() > 4 && field[field.size() - 4] == ',') {
    fail(fmt::format("{} is '{}', which could mean thousands or decimals; write it with a point", column.name, field));
  }
  return *value;
}

template <class Number>
std::optional<Number> TextTable::exact(const Column& column) const {
  return detail::parseNumber<Number>(separator_ == ',' ? text(column) : withDecimalPoint(text(column)));
}
template std::optional<std::int64_t> TextTable::exact(const Column&) const;
template std::optional<std::uint64_t> TextTable::exact(const Column&) const;
template std::optional<float> TextTable::exact(const Column&) const;
template std::optional<double> TextTable::exact(const Column&) const;

std::optional<std::uint64_t> TextTable::salvage(const Column& column) const {
  if (!column.field || *column.field + 1 >= fields_.size()) return std::nullopt;  // the last field may be cut short
  return detail::parseNumber<std::uint64_t>(fields_[*column.field]);
}

void TextTable::failAt(std::size_t line, std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", path_.string(), line, cause));
}

}  // namespace pixreco
