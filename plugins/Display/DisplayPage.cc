#include "DisplayPage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "Html.h"
#include "PageFiles.h"

namespace pixreco::display {
namespace {

using monitoring::escaped;

constexpr const char* head = R"(<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";

std::string jsonVector(const float (&vector)[3], double scale) {
  return fmt::format("[{:.5g},{:.5g},{:.5g}]", scale * vector[0], scale * vector[1], scale * vector[2]);
}

/// A module is a rectangle, given by its centre and the vectors from there to the middles of two edges.
std::string modulesJson(const std::optional<Geometry>& geometry) {
  if (!geometry) return "[]";
  std::vector<std::string> modules;
  for (const ModuleGeometry& module : geometry->modules().host()) {
    const std::string centre = jsonVector(module.position, 1);
    const std::string halfWidth = jsonVector(module.rotation[0], 0.5 * module.x.pixels * module.x.pitch);
    const std::string halfLength = jsonVector(module.rotation[1], 0.5 * module.y.pixels * module.y.pitch);
    modules.push_back(fmt::format("[{},{},{},{}]", module.barrel, centre, halfWidth, halfLength));
  }
  return fmt::format("[{}]", fmt::join(modules, ","));
}

/// Each event has an element of its own, so that the browser parses only the one that it shows.
std::string eventElement(const DrawnEvent& event) {
  return fmt::format(R"(<script type="application/json" class="event" data-name="Run {}, block {}, event {}">)"
                     "{}</script>\n",
                     event.id.run, event.id.luminosityBlock, event.id.event, event.json);
}

}  // namespace

std::string renderPage(const std::string& title, const std::vector<std::string>& notes,
                       const std::optional<Geometry>& geometry, const DrawnEvents& events) {
  std::string html(pageStart);
  html += head;
  html += fmt::format("<title>{0}</title>\n<style>\n{1}</style>\n<h1>{0}</h1>\n", escaped(title), pageStyle);
  html += pageBody;
  html += fmt::format("<p id=\"notes\">{}</p>\n", escaped(fmt::to_string(fmt::join(notes, " "))));
  html += fmt::format("<script type=\"application/json\" id=\"modules\">{}</script>\n", modulesJson(geometry));
  for (const auto& [position, event] : events.byPosition) html += eventElement(event);
  html += fmt::format("<script>\n\"use strict\";\n{}</script>\n</html>\n", pageScript);
  return html;
}

}  // namespace pixreco::display
