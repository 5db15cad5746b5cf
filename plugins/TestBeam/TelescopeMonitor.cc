#include <fmt/format.h>

#include <algorithm>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>
#include <pixreco/framework/detail/SmallEvents.h>

#include "PixelMask.h"
#include "TelescopePage.h"

namespace pixreco::testBeam {

class TelescopeMonitor : public Analyzer, public detail::AnalyzesSmallEvents {
 public:
  Input<Pixels> pixels{this, "pixels", "The pixels that fired"};
  Input<Clusters> clusters{this, "clusters", "The clusters"};
  Input<Hits> hits{this, "hits", "The hits"};
  Parameter<std::string> page{this, "page", "telescope.html", "The page to write; it replaces an earlier such page"};
  Parameter<std::string> mask{this, "mask", "hotPixels.csv",
                              "The list of hot and masked pixels to write; it replaces an earlier such list"};
  Parameter<std::string> title{this, "title", "Test beam", "The page's heading"};
  Parameter<std::uint32_t> referencePlane{this, "referencePlane", 0, "The plane with which the others are correlated"};

  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};
  Condition<DetectorIds> ids{this, optional};
  Condition<detail::MaskedPixels> masked{this, optional};
  /// The maps cannot change during a job, so the conditions of the first range of runs set them for all.
  Condition<bool> isSetUp{this, [this](const Conditions& known) {
                            if (planes_.empty()) setUp(known);
                            return true;
                          }};
  State<TelescopeSums> sums{this};

  void beginJob(const JobInfo& job) override {
    job_ = &job;
    inputs_ = job.inputs();
    openPage();  // A wrong path should show now, and not after hours.
  }

  void analyze(const Event& event) const override {
    TelescopeSums& all = event[sums];
    all.prepare(planes_, *referencePlane);
    ++all.events;
    count(event[pixels], event[clusters], all);
    if (planes_.size() > 1) correlate(event[hits], all);
  }

  bool analyzeAll(const detail::SmallEvents& events) const override {
    const std::optional<detail::JoinedRows<const Pixels>> fired = events.join(pixels);
    const std::optional<detail::JoinedRows<const Clusters>> found = events.join(clusters);
    const std::optional<detail::JoinedRows<const Hits>> placed = events.join(hits);
    if (!fired || !found || !placed) return false;

    TelescopeSums& all = events[0][sums];
    all.prepare(planes_, *referencePlane);
    all.events += events.size();
    count(fired->all, found->all, all);
    if (planes_.size() == 1) return true;
    for (std::uint32_t event = 0; event < events.size(); ++event) correlate((*placed)[event], all);
    return true;
  }

  void endJob(Summary& summary) override {
    if (planes_.empty()) return;
    Findings findings{planes_, modules_, *referencePlane, sums.merged()};
    if (findings.sums.events == 0 && !summary.complete()) return;
    findings.sums.prepare(planes_, *referencePlane);
    leaveOutMasked(masked_, findings);
    findHotPixels(findings);
    summary.add("hot pixels", static_cast<double>(findings.hotPixels.size()));
    findings.maskNote = writeMask(findings, summary);

    OutputFile file = openPage();
    file.write(renderPage({*title, inputs_, summary.complete()}, findings));
    file.commit();
    summary.add("page", std::filesystem::absolute(job_->pathForShard(*page)).string());
  }

 private:
  /// By this first line, a job knows an earlier list that it may replace.
  static constexpr const char* maskStart =
      "# pixreco's list of hot pixels. The next job replaces it unless this line is removed.\n";

  OutputFile openPage() const { return {job_->pathForShard(*page), *job_, std::string(monitoring::pageStart)}; }
  OutputFile openMask() const { return {job_->pathForShard(*mask), *job_, maskStart}; }

  void setUp(const Conditions& known) {
    const std::span<const ModuleGeometry> modules = known[geometry].modules().host();
    modules_ = modules.size();
    for (std::uint32_t index = 0; index < std::min<std::size_t>(modules_, mostPlanes); ++index) {
      const std::uint64_t detId = known.has(ids) ? known[ids].of(index) : modules[index].detId;
      planes_.push_back(planeOf(modules[index], detId, known[beamSpot]));
    }
    if (*referencePlane >= planes_.size())
      referencePlane.fail(fmt::format("there is no plane {}; the last is {}", *referencePlane, planes_.size() - 1));
    if (known.has(masked)) masked_ = known[masked];

    readsItsMask_ = std::ranges::any_of(job_->inputs(), [&](const std::filesystem::path& input) {
      std::error_code missing;
      return std::filesystem::equivalent(input, job_->pathForShard(*mask), missing);
    });
    if (!readsItsMask_) openMask();
  }

  void count(View<const Pixels> fired, View<const Clusters> found, TelescopeSums& all) const {
    const std::size_t planes = planes_.size();
    for (std::uint32_t i = 0; i < fired.rows(); ++i) {
      if (fired.module(i) < planes) all.planes[fired.module(i)].pixels.add(fired.col(i), fired.row(i));
    }
    for (std::uint32_t i = 0; i < found.rows(); ++i) {
      if (found.detectorIndex(i) >= planes) continue;
      PlaneSums& plane = all.planes[found.detectorIndex(i)];
      plane.size.add(found.size(i));
      plane.charge.add(found.charge(i));
    }
  }

  void correlate(View<const Hits> found, TelescopeSums& all) const {
    // Pairs grow with the square of the hits, and in a crowded event nearly all are accidental.
    constexpr std::uint64_t mostPairs = 100'000;
    const std::uint64_t inReference = std::ranges::count(found.detectorIndex(), *referencePlane);
    if (inReference * found.rows() > mostPairs) {
      ++all.crowdedEvents;
      return;
    }

    for (std::uint32_t first = 0; first < found.rows(); ++first) {
      if (found.detectorIndex(first) != *referencePlane) continue;
      const std::uint32_t x = planes_[*referencePlane].x.cellOf(found.xGlobal(first));
      const std::uint32_t y = planes_[*referencePlane].y.cellOf(found.yGlobal(first));
      for (std::uint32_t second = 0; second < found.rows(); ++second) {
        const std::uint32_t plane = found.detectorIndex(second);
        if (plane == *referencePlane || plane >= planes_.size()) continue;
        all.planes[plane].correlationX.add(x, planes_[plane].x.cellOf(found.xGlobal(second)));
        all.planes[plane].correlationY.add(y, planes_[plane].y.cellOf(found.yGlobal(second)));
      }
    }
  }

  /// Returns what the page says about it.
  std::string writeMask(const Findings& findings, Summary& summary) const {
    const std::string path = std::filesystem::absolute(job_->pathForShard(*mask)).string();
    if (readsItsMask_) {
      const std::string note = fmt::format(
          "{} is this job's mask, so it stays as it is. For a new list, set the parameter 'mask' to another name.",
          path);
      if (!findings.hotPixels.empty()) summary.warn(note);
      return note;
    }
    if (!summary.complete()) {
      const char* note = "No list of hot pixels was written, since the job has not seen all its events.";
      summary.warn(note);
      return note;
    }
    OutputFile file = openMask();
    file.write(maskStart + maskText(findings.hotPixels, masked_));
    file.commit();
    summary.add("mask", path);
    return fmt::format("To mask them and those that are masked already, give {} as clusters.noisyPixelsFile.", path);
  }

  const JobInfo* job_ = nullptr;
  std::vector<std::filesystem::path> inputs_;
  std::vector<Plane> planes_;
  std::size_t modules_ = 0;
  detail::MaskedPixels masked_;
  bool readsItsMask_ = false;
};
PIXRECO_MODULE(TelescopeMonitor, "Writes a page about the planes of a test beam, and a list of their hot pixels");

}  // namespace pixreco::testBeam
