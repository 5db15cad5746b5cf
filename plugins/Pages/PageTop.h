// The top of a page: its style, its heading and its key figures.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pixreco::monitoring {

/// Every page begins like this. That is how a job knows an earlier page, which it may replace.
constexpr std::string_view pageStart = "<!doctype html>\n<!-- pixreco monitoring page -->\n";

/// What a page says about the job.
struct PageFacts {
  std::string title;
  std::vector<std::filesystem::path> inputs;
  bool complete;
};

/// All from pageStart to the heading and the list of inputs. The page must end with </html>.
std::string pageTop(const PageFacts& facts);

/// A tile with a whole number, for a <div class="row">. The remark goes under the name.
std::string keyFigure(double value, const char* name, const std::string& remark = "");

/// The same for a number of faults. It is red unless there are none.
std::string faultFigure(std::size_t faults, const char* name, const std::string& remark = "");

/// A paragraph that links to another file. `page` is the path of the page that has the link.
std::string linkParagraph(const std::string& words, const std::filesystem::path& target,
                          const std::filesystem::path& page);

}  // namespace pixreco::monitoring
