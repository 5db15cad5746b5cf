#include "TextHeader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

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

Candidate readAsHeader(std::string_view text, char separator, const std::vector<std::string>& required) {
  Candidate candidate;
  TextHeader& header = candidate.header;
  header.separator = separator;
  std::vector<std::string_view> fields;
  splitFields(text, separator, fields);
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

/// Reads the current line with the separator that finds the most required columns.
Candidate readAsHeader(const TextLines& lines, const std::vector<std::string>& required) {
  std::string_view text = lines.text();
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  const bool isComment = text.starts_with('#');
  if (isComment) text.remove_prefix(1);  // NumPy writes its header as a comment.

  std::optional<Candidate> best;
  for (const char separator : separators) {
    Candidate candidate = readAsHeader(text, separator, required);
    if (!best || candidate.missing.size() < best->missing.size()) best = std::move(candidate);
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
  lines.failAt(nearest.header.line, message);
}

}  // namespace

TextHeader TextHeader::find(TextLines& lines, const std::vector<std::string>& required) {
  std::vector<Candidate> candidates;
  Candidate nearest;
  nearest.missing = required;
  std::string firstRow;

  while (lines.nextPosition().line <= maxLinesBeforeHeader + 1 && lines.next()) {
    const auto takesAsRow = [&](const Candidate& candidate) { return fieldsAsRow(lines.text(), candidate.header) > 0; };
    if (std::ranges::any_of(candidates, takesAsRow)) {
      firstRow = lines.text();
      break;
    }
    if (candidates.empty() && lines.text().find('\0') != std::string_view::npos)
      lines.failAt(lines.position().line, "this is not UTF-8 text; save the file as CSV in UTF-8");

    Candidate candidate = readAsHeader(lines, required);
    if (candidate.missing.empty()) {
      candidates.push_back(std::move(candidate));
      if (required.empty()) break;  // Every line would pass, so the first is the header.
    } else if (candidate.missing.size() < nearest.missing.size()) {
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
