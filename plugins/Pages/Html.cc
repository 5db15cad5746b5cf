#include "Html.h"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace pixreco::monitoring {

std::string escaped(std::string_view text) {
  namespace utf = boost::locale::utf;
  constexpr std::string_view markup = "&<>\"'";
  constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

  std::string safe;
  auto begin = text.begin();
  while (begin != text.end()) {
    auto end = begin;
    const utf::code_point letter = utf::utf_traits<char>::decode(end, text.end());
    if (letter == utf::illegal || letter == utf::incomplete) {
      safe += replacementCharacter;
      end = begin + 1;  // The bytes after the bad one may be good.
    } else if (markup.find(*begin) != std::string_view::npos) {
      safe += fmt::format("&#{};", letter);
    } else {
      safe.append(begin, end);
    }
    begin = end;
  }
  return safe;
}

std::string htmlSection(const char* id, const char* heading, const std::string& note, const std::string& contents) {
  const std::string paragraph = note.empty() ? "" : fmt::format("<p>{}</p>", escaped(note));
  return fmt::format("<section id=\"{}\"><h2>{}</h2>{}<div class=\"row\">\n{}</div></section>\n", id, heading,
                     paragraph, contents);
}

std::string htmlTable(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<table>";
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const char* tag = row == 0 ? "th" : "td";
    html += "<tr>";
    for (const std::string& cell : rows[row]) html += fmt::format("<{0}>{1}</{0}>", tag, escaped(cell));
    html += "</tr>\n";
  }
  return html + "</table>";
}

}  // namespace pixreco::monitoring
