// The pieces of which a page is made.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pixreco::monitoring {

/// Makes any text safe for an element or an attribute. A byte that is not part of valid UTF-8, as in a file name in
/// Latin-1, becomes the replacement character.
std::string escaped(std::string_view text);

/// The note is plain text, and may be empty. The contents are HTML.
std::string htmlSection(const char* id, const char* heading, const std::string& note, const std::string& contents);

/// The cells are plain text. The first row has the headings.
std::string htmlTable(const std::vector<std::vector<std::string>>& rows);

}  // namespace pixreco::monitoring
