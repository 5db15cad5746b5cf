#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Archive.h>
#include <pixreco/framework/Event.h>

namespace pixreco::display {

/// Every display begins like this. That is how a job knows an earlier one, which it may replace.
constexpr std::string_view pageStart = "<!doctype html>\n<!-- pixreco event display -->\n";

struct DrawnEvent {
  EventId id;
  std::string json;  ///< What page/scene.js reads.

  void serialize(Archive& archive) { archive(id, json); }
};

/// Events by their position in the job. Adding gives their union.
struct DrawnEvents {
  std::map<std::uint64_t, DrawnEvent> byPosition;

  void operator+=(const DrawnEvents& other) { byPosition.insert(other.byPosition.begin(), other.byPosition.end()); }
  void serialize(Archive& archive) { archive(byPosition); }

  void keepFirst(std::size_t count) {
    while (byPosition.size() > count) byPosition.erase(std::prev(byPosition.end()));
  }
};

/// One HTML file, which refers to nothing else. The title and the notes are plain text.
std::string renderPage(const std::string& title, const std::vector<std::string>& notes,
                       const std::optional<Geometry>& geometry, const DrawnEvents& events);

}  // namespace pixreco::display
