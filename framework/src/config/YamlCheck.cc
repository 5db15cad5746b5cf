#include "YamlCheck.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <string_view>

#include <pixreco/io/detail/Numbers.h>

namespace pixreco::detail {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view whiteSpace = " \t\r\n";

std::string_view firstWord(std::string_view text) { return text.substr(0, text.find_first_of(whiteSpace)); }

std::string_view withoutLeadingSpace(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(whiteSpace), text.size()));
}

/// The place of the mark that closes the string with which the text begins.
std::size_t closingQuote(std::string_view text) {
  const char mark = text.front();
  for (std::size_t i = 1; i < text.size(); ++i) {
    // Between double marks a backslash escapes the next letter, and between single ones a mark is doubled.
    const bool isEscape = mark == '"' ? text[i] == '\\' : text.substr(i).starts_with("''");
    if (isEscape) {
      ++i;
    } else if (text[i] == mark) {
      return i;
    }
  }
  return nowhere;
}

/// Whether the text begins with a name and a colon, as a map's entry does.
bool beginsWithKey(std::string_view text) {
  const std::string_view word = firstWord(text);
  return word.size() > 1 && word.ends_with(':') && std::isalpha(static_cast<unsigned char>(word.front())) != 0;
}

class Checker : public YAML::EventHandler {
 public:
  Checker(std::string_view text, std::size_t maxValues) : text_(text), maxValues_(maxValues) {}

  std::vector<YamlDoubt> doubts;

 private:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  void OnDocumentStart(Mark mark) override {
    if (mark.pos == lastDocumentStart_) throw YAML::Exception(mark, "a stray character");
    lastDocumentStart_ = mark.pos;
  }
  void OnDocumentEnd() override {}

  void OnNull(Mark mark, YAML::anchor_t) override { checkValue(mark); }
  void OnAlias(Mark mark, YAML::anchor_t) override { checkValue(mark); }
  void OnScalar(Mark mark, Text, YAML::anchor_t, Text value) override {
    const std::string_view written = checkValue(mark);
    if (written.starts_with('"') || written.starts_with('\'')) {
      checkQuoted(mark, written);
    } else {
      checkPlain(mark, written, value);
    }
  }

  void OnSequenceStart(Mark mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override { checkValue(mark); }
  void OnSequenceEnd() override {}
  void OnMapStart(Mark mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override { checkValue(mark); }
  void OnMapEnd() override {}

  /// Counts the value and checks its tag. Returns the text from the value on, after its anchor and tag.
  std::string_view checkValue(Mark mark) {
    ++values_;
    if (values_ > maxValues_) throw YAML::Exception(mark, fmt::format("it has more than {} values", maxValues_));

    // In a file of UTF-16 the mark counts the bytes of a converted copy, so the text cannot be looked at.
    if (isWideText_ || mark.pos < 0) return {};
    std::string_view rest = text_.substr(std::min<std::size_t>(mark.pos, text_.size()));
    while (rest.starts_with('&') || rest.starts_with('!')) {
      const std::string_view word = firstWord(rest);
      const bool isStandardTag = word.starts_with("!!");  // such as !!str
      if (word.starts_with('!') && !isStandardTag)
        throw YAML::Exception(mark, "text that begins with ! needs quotation marks, or YAML drops its first word");
      rest = withoutLeadingSpace(rest.substr(word.size()));
    }
    return rest;
  }

  /// A quoted string may span lines. But one that takes in a key has lost its own closing mark.
  void checkQuoted(Mark mark, std::string_view written) const {
    const std::size_t closing = closingQuote(written);
    if (closing == nowhere) throw YAML::Exception(mark, "the quotation mark here is never closed");

    const std::string_view inside = written.substr(0, closing);
    for (std::size_t end = inside.find('\n'); end != nowhere; end = inside.find('\n', end + 1)) {
      const std::string_view nextLine = inside.substr(end + 1);
      const std::size_t indentation = std::min(nextLine.find_first_not_of(' '), nextLine.size());
      if (beginsWithKey(nextLine.substr(indentation)) && indentation <= indentationAt(mark))
        throw YAML::Exception(mark, "the quotation mark here is not closed before the next key");
    }
  }

  std::size_t indentationAt(Mark mark) const {
    const std::size_t lineEndBefore = text_.rfind('\n', mark.pos);
    const std::size_t lineBegin = lineEndBefore == nowhere ? 0 : lineEndBefore + 1;
    return text_.find_first_not_of(" -", lineBegin) - lineBegin;
  }

  /// In `title: Run #5` the #5 is a comment. People who mean a comment usually put a space after the #.
  void checkPlain(Mark mark, std::string_view written, Text value) {
    if (value.empty() || !written.starts_with(value)) return;
    const std::string_view after = written.substr(value.size());
    if (!after.starts_with(" #")) return;
    const std::string_view comment = firstWord(after.substr(1));
    const bool isText = !parseNumber<double>(value) && value != "true" && value != "false";
    if (!isText || comment.find_first_not_of('#') == nowhere) return;
    doubts.push_back({mark.line, mark.column,
                      fmt::format("the text is only '{}', since {} begins a comment; put it in quotation marks to keep "
                                  "the rest, or put a space after the #",
                                  value, comment)});
  }

  std::string_view text_;
  bool isWideText_ = text_.substr(0, 4).find('\0') != nowhere;
  std::size_t maxValues_;
  std::size_t values_ = 0;
  int lastDocumentStart_ = -1;
};

}  // namespace

std::vector<YamlDoubt> checkYaml(const std::string& text, std::size_t maxValues) {
  // Without a line end there, yaml-cpp fails at the end of an open string, and does not say where it began.
  std::istringstream stream(text + "\n");
  YAML::Parser parser(stream);
  Checker checker(text, maxValues);
  while (parser.HandleNextDocument(checker)) continue;
  return checker.doubts;
}

}  // namespace pixreco::detail
