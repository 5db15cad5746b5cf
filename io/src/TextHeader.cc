#include "TextHeader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include <pixreco/io/detail/MissingColumns.h>

#include "Fields.h"

namespace pixreco::detail {
namespace {

constexpr std::size_t maxLinesBeforeHeader = 100;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr char separators[] = {',', ';', '\t', '|', ' '};

/// A name without a unit in brackets, and without marks between its words.
std::string bareName(const std::string& name) {
  std::string bare = name.substr(0, name.find_first_of("([/"));
  std::erase_if(bare, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return bare;
}

bool isUnitOfLength(std::string_view word) {
  constexpr std::string_view units[] = {"m", "cm", "mm", "um", "mum", "nm", "micron", "microns"};
  if (word.starts_with("in")) word.remove_prefix(2);  // as in z_in_cm
  return std::ranges::count(units, word) > 0;
}

/// A line, read as if it were the header.
struct Candidate {
  TextHeader header;
  std::vector<std::string> missing;  // The required columns that it lacks.
  bool isComment = false;
  TextPosition after;
};

Candidate candidateWith(const std::vector<std::string_view>& fields, char separator,
                        const std::vector<std::string>& required) {
  Candidate candidate;
  TextHeader& header = candidate.header;
  header.separator = separator;
  for (const std::string_view field : fields) {
    header.names.push_back(withSingleMarks(field));
    header.lowerCaseNames.push_back(inLowerCase(header.names.back()));
  }
  for (const std::string& name : required) {
    if (const std::optional<std::size_t> field = header.fieldOf(name)) {
      header.requiredFields.push_back(*field);
    } else {
      candidate.missing.push_back(name);
    }
  }
  std::ranges::sort(header.requiredFields);
  return candidate;
}

/// Reads the current line with the separator that finds the most required columns, or else with the first that parts
/// it at all.
Candidate readAsHeader(const TextLines& lines, const std::vector<std::string>& required) {
  std::string_view text = lines.text();
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  const bool isComment = text.starts_with('#');
  if (isComment) text.remove_prefix(1);  // NumPy writes its header as a comment.

  std::optional<Candidate> best;
  std::vector<std::string_view> fields;
  for (const char separator : separators) {
    splitFields(text, separator, fields);
    Candidate candidate = candidateWith(fields, separator, required);
    const bool findsMore = !best || candidate.missing.size() < best->missing.size();
    const bool isFirstToPart = !required.empty() && best && best->missing.size() == required.size() &&
                               best->header.names.size() == 1 && candidate.header.names.size() > 1;
    if (findsMore || isFirstToPart) best = std::move(candidate);
  }
  best->header.line = lines.position().line;
  best->isComment = isComment;
  best->after = lines.nextPosition();
  return *best;
}

/// How many fields the line has under this header, if it has a number in a required column; else zero.
std::size_t fieldsAsRow(std::string_view text, const TextHeader& header) {
  if (text.starts_with('#')) return 0;
  std::vector<std::string_view> fields;
  splitFields(text, header.separator, fields);
  const auto hasNumber = [&](std::size_t field) { return field < fields.size() && isNumber(fields[field]); };
  return std::ranges::any_of(header.requiredFields, hasNumber) ? fields.size() : 0;
}

/// A title or a comment may name all the columns too. So of the lines that do, this takes the last that is no
/// comment, or else the last comment that fits the first row.
const Candidate& likeliest(const std::vector<Candidate>& candidates, std::string_view firstRow) {
  const auto rank = [&](const Candidate& candidate) {
    const bool fitsRow = fieldsAsRow(firstRow, candidate.header) == candidate.header.names.size();
    return std::tuple(!candidate.isComment, candidate.isComment && fitsRow, candidate.header.line);
  };
  return *std::ranges::max_element(candidates, {}, rank);
}

[[noreturn]] void failLacking(const TextLines& lines, const Candidate& nearest) {
  std::string message = fmt::format("the header lacks the column{} {}", nearest.missing.size() > 1 ? "s" : "",
                                    fmt::join(nearest.missing, ", "));
  for (const std::string& name : nearest.missing) {
    if (const std::optional<std::size_t> field = nearest.header.fieldResembling(name))
      message += fmt::format("; if '{}' is {}, name it exactly so", nearest.header.names[*field], name);
  }
  throw MissingColumns(fmt::format("{}:{}: {}", lines.path().string(), nearest.header.line, message),
                       nearest.header.names);
}

bool isMostlyNumbers(const std::vector<std::string>& fields) {
  const std::size_t numbers = std::ranges::count_if(fields, isNumber);
  return numbers > 0 && 2 * numbers >= fields.size();
}

/// Whether a line is a row and no title. A row whose first value is bad counts too, so that it is not lost in silence.
bool looksLikeRow(std::string_view line, std::size_t columns) {
  const std::size_t first = line.find_first_not_of(" \t\"+-.");
  if (first == std::string_view::npos || line.starts_with("# ")) return false;
  if (std::isdigit(static_cast<unsigned char>(line[first])) != 0) return true;

  std::vector<std::string_view> fields;
  for (const char separator : separators) {
    splitFields(line, separator, fields);
    if (fields.size() >= columns && isMostlyNumbers({fields.begin(), fields.end()})) return true;
  }
  return false;
}

/// Moves to the first row of a file without a header, and gives its text. It is empty if there is none near the top.
std::string_view findFirstRow(TextLines& lines, std::size_t columns) {
  if (lines.next()) lines.seek({.byte = lines.text().starts_with(byteOrderMark) ? byteOrderMark.size() : 0});
  while (lines.nextPosition().line <= maxLinesBeforeHeader + 1 && lines.next()) {
    if (looksLikeRow(lines.text(), columns)) return lines.text();
  }
  return {};
}

}  // namespace

TextHeader TextHeader::given(TextLines& lines, const std::vector<std::string>& required,
                             const std::vector<std::string>& names) {
  const std::string_view firstRow = findFirstRow(lines, names.size());
  if (firstRow.empty()) lines.failAt(1, "no line near the top is a row of numbers");

  // Where semicolons or blanks part the fields, commas may be decimal ones, so they are tried last.
  std::vector<std::string_view> fields;
  for (const char separator : {';', '\t', '|', ' ', ','}) {
    splitFields(firstRow, separator, fields);
    while (fields.size() > names.size() && fields.back().empty()) fields.pop_back();
    if (fields.size() != names.size()) continue;
    // Blanks also split `1, 2` and `1 ,2` into two fields, but there the comma is the separator.
    if (separator == ' ' && (fields.front().ends_with(',') || fields.back().starts_with(','))) continue;
    Candidate candidate = candidateWith({names.begin(), names.end()}, separator, required);
    candidate.header.line = lines.position().line;
    if (!candidate.missing.empty()) failLacking(lines, candidate);
    lines.seek(lines.position());
    return candidate.header;
  }
  lines.failAt(lines.position().line, fmt::format("the line does not have the {} fields that are named", names.size()));
}

TextHeader TextHeader::find(TextLines& lines, const std::vector<std::string>& required) {
  std::vector<Candidate> candidates;
  Candidate nearest;
  nearest.missing = required;
  std::string firstRow;
  bool numbersHaveBegun = false;

  while (lines.nextPosition().line <= maxLinesBeforeHeader + 1 && lines.next()) {
    const auto takesAsRow = [&](const Candidate& candidate) { return fieldsAsRow(lines.text(), candidate.header) > 0; };
    if (std::ranges::any_of(candidates, takesAsRow)) {
      firstRow = lines.text();
      break;
    }
    if (candidates.empty() && lines.text().find('\0') != std::string_view::npos)
      lines.failAt(lines.position().line, "this is not UTF-8 text; save the file as CSV in UTF-8");

    Candidate candidate = readAsHeader(lines, required);
    // If no line has any of the required columns, the last one above the numbers is taken for the header.
    numbersHaveBegun = numbersHaveBegun || isMostlyNumbers(candidate.header.names);
    const bool isBestGuess =
        !numbersHaveBegun && nearest.missing.size() == required.size() && candidate.header.names.size() > 1;
    if (candidate.missing.empty()) {
      candidates.push_back(std::move(candidate));
      if (required.empty()) break;  // Every line would pass, so the first is the header.
    } else if (candidate.missing.size() < nearest.missing.size() || isBestGuess) {
      nearest = std::move(candidate);
    }
  }
  if (candidates.empty()) failLacking(lines, nearest);

  const Candidate& chosen = likeliest(candidates, firstRow);
  lines.seek(chosen.after);
  return chosen.header;
}

std::optional<std::size_t> TextHeader::fieldOf(const std::string& name) const {
  const auto found = std::ranges::find(lowerCaseNames, inLowerCase(name));
  if (found == lowerCaseNames.end()) return std::nullopt;
  return found - lowerCaseNames.begin();
}

std::optional<std::size_t> TextHeader::fieldResembling(const std::string& name) const {
  const std::string wanted = inLowerCase(name);
  for (std::size_t field = 0; field < names.size(); ++field) {
    const std::string bare = bareName(lowerCaseNames[field]);
    if (bare == wanted || (bare.starts_with(wanted) && isUnitOfLength(bare.substr(wanted.size())))) return field;
  }
  return std::nullopt;
}

}  // namespace pixreco::detail
