#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <set>

#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/MagneticField.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

#include "DisplayPage.h"
#include "DrawnTable.h"

namespace pixreco::display {

class EventDisplay : public Analyzer {
 public:
  DrawnTable hits{this, "hits", "The hits", {.needed = {"xGlobal", "yGlobal", "zGlobal"}}};
  DrawnTable tracks{this,
                    "tracks",
                    "The tracks, best those that know their vertices",
                    {.needed = {"pt", "eta", "phi", "charge"},
                     .useful = {"tip", "zip", "vertex", "nHits", "firstHit", "chi2", "covTipTip", "covZipZip"}}};
  DrawnTable trackHits{this, "trackHits", "The hits of those tracks", {.needed = {"hit"}}};
  DrawnTable vertices{this, "vertices", "The vertices", {.needed = {"z"}, .useful = {"weight", "nTracks", "sumPt2"}}};

  Parameter<std::uint32_t> events{this, "events", 5, "How many events to draw; they are the first that it sees",
                                  between(1, 100)};
  Parameter<std::string> page{this, "page", "display.html", "The page to write; it replaces an earlier such page"};
  Parameter<std::string> title{this, "title", "Event display", "Its heading"};

  bool needsCores() const override { return false; }

  void beginJob(const JobInfo& job) override {
    job_ = &job;
    path_ = job.pathForShard(*page);
    openPage();  // A wrong path should show now, and not after hours.
  }

  /// Each stream keeps the events that may be among the job's first. Drawing is slow, so it passes over the others.
  void analyze(const Event& event) const override {
    if (event.position() > lastToDraw_) return;
    DrawnEvents& kept = event[drawn_];
    kept.byPosition[event.position()] = {event.id(), eventJson(event)};
    kept.keepFirst(*events);
    noteDrawn(event.position());
  }

  void endJob(Summary& summary) override {
    DrawnEvents shown = drawn_.merged();
    shown.keepFirst(*events);
    if (shown.byPosition.empty()) {
      if (summary.complete()) summary.warn("it has seen no event, so it writes no page");
      return;
    }
    const std::vector<std::string> notes = whatIsMissing();
    OutputFile file = openPage();
    file.write(renderPage(*title, notes, outline_, shown));
    file.commit();

    summary.add("events drawn", static_cast<double>(shown.byPosition.size()));
    summary.add("page", std::filesystem::absolute(path_).string());
    if (!notes.empty()) summary.add("missing", fmt::to_string(fmt::join(notes, " ")));
  }

 private:
  OutputFile openPage() const { return {path_, *job_, std::string(pageStart)}; }

  void noteDrawn(std::uint64_t position) const {
    const std::scoped_lock lock(mutex_);
    firstPositions_.insert(position);
    if (firstPositions_.size() > *events) firstPositions_.erase(*firstPositions_.rbegin());
    if (firstPositions_.size() == *events) lastToDraw_ = *firstPositions_.rbegin();
  }

  std::string eventJson(const Event& event) const {
    const BeamSpot spot = event.has(beamSpot_) ? event[beamSpot_] : BeamSpot{};
    const double gevPerCm = event.has(field_) ? event[field_].gevPerCm() : 0;
    return fmt::format(R"({{"beamSpot":[{},{},{}],"gevPerCm":{},"hits":{},"tracks":{},"trackHits":{},"vertices":{}}})",
                       spot.x, spot.y, spot.z, gevPerCm, hits.json(event), tracks.json(event), trackHits.json(event),
                       vertices.json(event));
  }

  /// A sentence for each thing that the page cannot show.
  std::vector<std::string> whatIsMissing() const {
    std::vector<std::string> notes;
    if (!hits.isDrawn()) notes.push_back(hits.whyNotDrawn() + ", so no hits are drawn.");
    if (!outline_) notes.emplace_back("There is no geometry, so the detector is not drawn.");
    if (outline_ && !beamSpot_.provided()) notes.emplace_back("There is no beam spot, so it is taken to be at 0.");
    if (!tracks.isDrawn()) {
      notes.push_back(tracks.whyNotDrawn() + ", so no tracks are drawn.");
      return notes;
    }
    if (!vertices.isDrawn()) notes.push_back(vertices.whyNotDrawn() + ", so no vertices are drawn.");
    if (!field_.provided()) notes.emplace_back("There is no magnetic field, so the tracks are drawn straight.");
    if (hits.isDrawn() && !trackHits.isDrawn())
      notes.push_back(trackHits.whyNotDrawn() + ", so the hits of the tracks are not marked.");
    return notes;
  }

  Condition<BeamSpot> beamSpot_{this, optional};
  Condition<MagneticField> field_{this, optional};
  Condition<Geometry> geometry_{this, optional};
  /// The page has one outline, which is that of the first range of runs with a geometry.
  std::optional<Geometry> outline_;
  Condition<bool> outlineIsSet_{this, [this](const Conditions& known) {
                                  if (!outline_ && known.has(geometry_)) outline_.emplace(known[geometry_]);
                                  return true;
                                }};

  State<DrawnEvents> drawn_{this};
  // All streams share these.
  mutable std::mutex mutex_;
  mutable std::set<std::uint64_t> firstPositions_;
  mutable std::atomic<std::uint64_t> lastToDraw_ = UINT64_MAX;

  const JobInfo* job_ = nullptr;
  std::filesystem::path path_;
};
PIXRECO_MODULE(EventDisplay, "Draws events' hits, tracks and vertices on an HTML page that one can zoom and point at");

}  // namespace pixreco::display
