#include "PageTop.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "Html.h"

namespace pixreco::monitoring {
namespace {

constexpr const char* head = R"(<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #f3f5f8; max-width: 1424px; margin: auto; padding: 8px 20px 40px }
h1 { margin: 12px 0 4px; overflow-wrap: anywhere }
h2 { margin: 22px 0 4px; font-size: 19px }
p { margin: 4px 0 8px; color: #4a5565; overflow-wrap: anywhere }
.warning { color: #a11; font-weight: 600 }
.row { display: flex; flex-wrap: wrap; gap: 8px; align-items: flex-start }
figure, table, .figure { background: #fff; border: 1px solid #dde2e9; border-radius: 6px; margin: 0; padding: 6px 8px }
figure { max-width: calc(100% - 18px) }
figure > svg { display: block; width: 100% }
figcaption { font-weight: 600; font-size: 14px }
.figure { padding: 6px 16px; color: #4a5565 }
.figure b { display: block; font-size: 22px; color: #1c2430 }
.figure.alarm { border-color: #d11a2a; background: #fff5f5 }
.figure.alarm b { color: #b3121f }
.figure small { display: block }
a { color: #1f62b0 }
#chips svg svg path { shape-rendering: crispEdges }
.frame { fill: none; stroke: #667 }
.tick { font-size: 11px; fill: #445 }
.label { font-size: 12px; fill: #1c2430 }
.key { font-size: 11px }
.row > p { flex-basis: 100%; margin: 4px 0 0 }
th, td { padding: 2px 10px; text-align: right; font-variant-numeric: tabular-nums }
th { border-bottom: 1px solid #dde2e9 }
</style>
)";

constexpr std::size_t mostInputsNamed = 6;

std::string inputsParagraph(const std::vector<std::filesystem::path>& inputs) {
  if (inputs.empty()) return "";
  std::string names;
  for (std::size_t i = 0; i < std::min(inputs.size(), mostInputsNamed); ++i) {
    if (i > 0) names += ", ";
    names += inputs[i].string();
  }
  if (inputs.size() > mostInputsNamed) names += fmt::format(" and {} more", inputs.size() - mostInputsNamed);
  return fmt::format("<p id=\"inputs\">From {}</p>\n", escaped(names));
}

std::string tile(const char* classes, double value, const char* name, const std::string& remark) {
  const std::string small = remark.empty() ? "" : fmt::format("<small>{}</small>", escaped(remark));
  return fmt::format("<div class=\"{}\"><b>{:.0f}</b>{}{}</div>", classes, value, name, small);
}

/// A file's name may have characters such as : and #, which mean something else in a link.
std::string percentEncoded(const std::string& path) {
  constexpr std::string_view harmless = "/.-_";
  std::string encoded;
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool stays = (byte < 128 && std::isalnum(byte) != 0) || harmless.find(letter) != std::string_view::npos;
    encoded += stays ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace

std::string pageTop(const PageFacts& facts) {
  std::string html(pageStart);
  html += head;
  html += fmt::format("<title>{0}</title>\n<h1>{0}</h1>\n", escaped(facts.title));
  if (!facts.complete) html += "<p class=\"warning\">Incomplete: the job failed or was stopped.</p>\n";
  return html + inputsParagraph(facts.inputs);
}

std::string keyFigure(double value, const char* name, const std::string& remark) {
  return tile("figure", value, name, remark);
}

std::string faultFigure(std::size_t faults, const char* name, const std::string& remark) {
  return tile(faults > 0 ? "figure alarm" : "figure", static_cast<double>(faults), name, remark);
}

std::string linkParagraph(const std::string& words, const std::filesystem::path& target,
                          const std::filesystem::path& page) {
  const std::filesystem::path folder = std::filesystem::absolute(page).lexically_normal().parent_path();
  const std::filesystem::path way = std::filesystem::absolute(target).lexically_normal().lexically_relative(folder);
  return fmt::format("<p><a href=\"{}\">{}</a></p>\n", percentEncoded(way.string()), escaped(words));
}

}  // namespace pixreco::monitoring
