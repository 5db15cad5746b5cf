#include "WhenExpression.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

namespace pixreco::detail {
namespace {

using Operation = WhenExpression::Operation;

// These are far above real use.
constexpr std::size_t maxLetters = 10'000;
constexpr int maxNesting = 32;

bool isPartOfName(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
}

/// Reads by this grammar, so `not` binds most tightly and `or` least:
///
///     any     = all {"or" all}
///     all     = operand {"and" operand}
///     operand = "not" operand | "(" any ")" | NAME
class WhenParser {
 public:
  WhenParser(const Setting& when, const std::function<bool(const std::string&)>& isLabel)
      : when_(when), text_(when.as<std::string>()), isLabel_(isLabel) {
    if (text_.size() > maxLetters) when.fail(fmt::format("an expression has at most {} characters", maxLetters));
    splitIntoWords();
  }

  WhenExpression parse() {
    WhenExpression whole = readAny(0);
    if (!word().empty()) failExpecting("'and' or 'or'");
    return whole;
  }

 private:
  /// A name, an operator or a bracket. An empty one marks the end.
  struct Word {
    std::string text;
    std::size_t start;
  };

  void splitIntoWords() {
    std::size_t start = 0;
    while (start < text_.size()) {
      const unsigned char letter = text_[start];
      std::size_t end = start + 1;
      if (isPartOfName(letter)) {
        while (end < text_.size() && isPartOfName(text_[end])) ++end;
      }
      if (std::isspace(letter) == 0) words_.push_back({text_.substr(start, end - start), start});
      const bool isKnown = isPartOfName(letter) || letter == '(' || letter == ')' || std::isspace(letter) != 0;
      if (!isKnown) failAt(start, "write only filters' labels, 'and', 'or', 'not' and round brackets");
      start = end;
    }
    words_.push_back({"", text_.size()});
  }

  const std::string& word(std::size_t ahead = 0) const { return words_[next_ + ahead].text; }

  bool take(std::string_view wanted) {
    if (word() != wanted) return false;
    ++next_;
    return true;
  }

  bool beginsOperand(const std::string& text) const {
    if (text == "and" || text == "or") return isLabel_(text);
    return !text.empty() && text != ")";
  }

  WhenExpression readAny(int depth) {
    WhenExpression any{Operation::Or, "", {readAll(depth)}};
    while (take("or")) any.operands.push_back(readAll(depth));
    return any.operands.size() == 1 ? any.operands.front() : any;
  }

  WhenExpression readAll(int depth) {
    WhenExpression all{Operation::And, "", {readOperand(depth)}};
    while (take("and")) all.operands.push_back(readOperand(depth));
    return all.operands.size() == 1 ? all.operands.front() : all;
  }

  WhenExpression readOperand(int depth) {
    if (depth > maxNesting) failAt(words_[next_].start, fmt::format("it is nested more than {} deep", maxNesting));
    if (!beginsOperand(word())) failExpecting("a filter's label");
    if (take("(")) {
      WhenExpression inside = readAny(depth + 1);
      if (!take(")")) failExpecting("'and', 'or' or ')'");
      return inside;
    }
    const std::string first = word();
    const bool negates = first == "not" && (beginsOperand(word(1)) || !isLabel_(first));
    ++next_;
    if (negates) return {Operation::Not, "", {readOperand(depth + 1)}};
    return {Operation::Name, first};
  }

  [[noreturn]] void failExpecting(std::string_view expected) const {
    const std::string found = word().empty() ? "the end" : "'" + word() + "'";
    failAt(words_[next_].start, fmt::format("expected {}, found {}", expected, found));
  }

  [[noreturn]] void failAt(std::size_t index, std::string_view cause) const {
    when_.fail(fmt::format("at character {} of '{}': {}", index + 1, text_, cause));
  }

  const Setting& when_;
  std::string text_;
  const std::function<bool(const std::string&)>& isLabel_;
  std::vector<Word> words_;
  std::size_t next_ = 0;
};

}  // namespace

WhenExpression WhenExpression::read(const Setting& when, const std::function<bool(const std::string&)>& isLabel) {
  return WhenParser(when, isLabel).parse();
}

std::string WhenExpression::text() const {
  if (operation == Operation::Name) return name;
  std::vector<std::string> parts;
  for (const WhenExpression& operand : operands) {
    const bool needsBrackets = operand.operands.size() > 1;
    parts.push_back(needsBrackets ? "(" + operand.text() + ")" : operand.text());
  }
  if (operation == Operation::Not) return "not " + parts.front();
  return fmt::to_string(fmt::join(parts, operation == Operation::And ? " and " : " or "));
}

}  // namespace pixreco::detail
