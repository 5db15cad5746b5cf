#include <algorithm>
#include <optional>
#include <stdexcept>
#include <vector>

#include <pixreco/framework/OutputFile.h>
#ifdef __CUDACC__
#include <pixreco/DataFormats/table/DeviceTable.h>
#include <pixreco/framework/Kernels.cuh>
#endif

#include "HighestOf.h"
#include "MonitorHistograms.h"
#include "Page.h"
#include "Trends.h"
#include "channels/ChannelChecks.h"
#include "tracks/TrackSection.h"
#include "validation/ValidationSection.h"

namespace pixreco::monitoring {

class Monitor : public MonitorHistograms {
 public:
  Input<Digis> digis{this, "clusters", "The digis"};
  Input<Clusters> clusters{this, "clusters", "The clusters"};
  Input<FedErrors> errors{this, "clusters", "The errors"};
  Input<Hits> hits{this, "hits", "The hits"};
  Input<SimHits> truth{this, "truth", "True crossing points, for residuals", optional};
  Parameter<std::string> page{this, "page", "monitor.html", "The page to write; it replaces an earlier such page"};
  Parameter<std::string> title{this, "title", "Pixel monitoring", "Its heading"};
  Parameter<std::optional<std::string>> eventDisplay{this, "eventDisplay", std::nullopt,
                                                     "The page of an EventDisplay, to which this one links"};
  Parameter<std::optional<std::string>> referenceOutput{
      this, "reference", std::nullopt, "The output of an earlier job with a Monitor, whose histograms are drawn too"};
  Parameter<bool> wantsTrends{this, "trends", false, "Draw the rates by luminosity block"};
  ChannelChecks channels{this, layout};
  TrackSection trackSection{this, hits, geometry};
  ValidationSection validation{this};

  const char* hostOnlyParameter() const override {
    if (trackSection.connected()) return "tracks";
    if (validation.connected()) return "links";
    if (*wantsTrends) return "trends";
    return channels.hostOnlyParameter();
  }

  void beginJob(const JobInfo& job) override {
    job_ = &job;
    path_ = job.pathForShard(*page);
    inputs_ = job.inputs();
    openPage();  // A wrong path should show now, and not after hours.
    channels.beginJob(job);
    if (*referenceOutput) referencePath_ = job.inputPath(std::filesystem::absolute(**referenceOutput));
  }

  void analyze(const Event& event) const override {
    checkModuleIndices(event);
    channels.check(event[digis]);
    event[eventCount].add(0);
    fillFromDigis(event);
    fillFromRows(event[clusters], clusterFiller(event, Memory::Host));
    fillFromRows(event[hits], hitFiller(event));
    fillFromRows(event[errors], ErrorFiller{event[errorCounts]});
    if (hasTruth()) fillResiduals(event);
    if (trackSection.connected()) trackSection.fill(event);
    if (validation.connected()) validation.fill(event);
    if (*wantsTrends) event[trends_].add(event.id(), event[digis], event[clusters], event[errors].rows());

    Display& shown = event[display];
    if (event.position() < shown.position && event[clusters].rows() > 0)
      shown = {event.position(), event.id(), busiestModules(layout->geometry, event[digis])};
  }

#ifdef __CUDACC__
  void analyze(Batch& batch) const {
    const Counters::Filler events = batch[eventCount];
    forEachEvent(batch, [=] __device__(std::uint32_t) { events.add(0); });
    if (channels.chipCounts().isOn()) {
      channels.chipCounts().fill(batch, batch[digis], batch[digiCounts]);
    } else {
      fillFromRows(batch, batch[digis], digiFiller(batch, Memory::Device));
    }
    fillFromCheckedRows(batch, batch[clusters], clusterFiller(batch, Memory::Device), batch.alarm(strayCluster));
    fillFromCheckedRows(batch, batch[hits], hitFiller(batch), batch.alarm(strayHit));
    fillFromRows(batch, batch[errors], ErrorFiller{batch[errorCounts]});
    if (hasTruth()) fillResiduals(batch);
    if (batch.position(0) < batch[display].position) displayFirstEventWithClusters(batch);
  }

  // CUDA requires that a member function with a `__device__` lambda be public.

  template <class Rows, class Filler>
  static void fillFromRows(Batch& batch, BatchView<const Rows> table, Filler fill) {
    forEachRow(batch, table, [=] __device__(std::uint32_t event, std::uint32_t row) { fill(table[event], row); });
  }

  /// The same for rows that name a module, which must be in the geometry.
  template <class Rows, class Filler>
  void fillFromCheckedRows(Batch& batch, BatchView<const Rows> table, Filler fill, gpu::ErrorFlag stray) const {
    const std::uint32_t modules = batch[geometry].modules().size();
    forEachRow(batch, table, [=] __device__(std::uint32_t event, std::uint32_t row) {
      if (table[event].detectorIndex(row) < modules) {
        fill(table[event], row);
      } else {
        stray.raise();
      }
    });
  }

  void fillResiduals(Batch& batch) const {
    const BatchView<const Hits> found = batch[hits];
    const gpu::ErrorFlag outOfOrder = batch.alarm(hitsOutOfOrder);
    forEachRow(batch, found, [=] __device__(std::uint32_t event, std::uint32_t row) {
      if (row > 0 && found[event].detectorIndex(row - 1) > found[event].detectorIndex(row)) outOfOrder.raise();
    });
    const BatchView<const SimHits> crossings = batch[truth];
    const ResidualFiller fill{batch[residualX], batch[residualY]};
    forEachRow(batch, crossings,
               [=] __device__(std::uint32_t event, std::uint32_t row) { fill(found[event], crossings[event][row]); });
  }

  /// Where an event's digis are on the GPU.
  struct Candidate {
    bool hasClusters;
    View<const Digis> digis;
  };

  /// This waits for the GPU. A stream comes here only until it has an event to display, which is usually once.
  void displayFirstEventWithClusters(Batch& batch) const {
    const BatchView<const Digis> allDigis = batch[digis];
    const BatchView<const Clusters> allClusters = batch[clusters];
    Candidate* onGpu = batch.arena().array<Candidate>(batch.events());
    const std::size_t bytes = batch.events() * sizeof(Candidate);
    gpu::fillAsync(onGpu, 0, bytes, batch.stream());  // The loop passes over the events that `when` rejects.
    forEachEvent(batch, [=] __device__(std::uint32_t event) {
      onGpu[event] = {allClusters[event].rows() > 0, allDigis[event]};
    });
    std::vector<Candidate> candidates(batch.events());
    gpu::copyAsync(candidates.data(), onGpu, bytes, batch.stream());
    gpu::synchronize(batch.stream());

    const auto first = std::ranges::find(candidates, true, &Candidate::hasClusters);
    if (first == candidates.end()) return;
    const PinnedTable<Digis> copy(first->digis, batch.stream());
    gpu::synchronize(batch.stream());
    const std::uint32_t event = first - candidates.begin();
    batch[display] += Display{batch.position(event), batch.id(event), busiestModules(layout->geometry, copy.view())};
  }
#endif

  void endJob(Summary& summary) override {
    if (!layout) return;
    const Sums sums = mergedSums();
    if (sums.events == 0 && !summary.complete()) return;
    const Outliers outliers = findOutliers(layout->geometry, sums, masks_);
    const ChannelFindings found = channels.judge(sums.events, masks_, outliers);
    const OptionalParts parts{.link = linkToDisplay(),
                              .keyFigures = found.keyFigures(),
                              .tracks = trackSection.html(),
                              .validation = validation.html(),
                              .channels = found.sections(),
                              .trends = trends_.merged().html()};
    OutputFile file = openPage();
    file.write(renderPage({*title, inputs_, summary.complete()}, {layout->geometry, sums, masks_, outliers, reference_},
                          parts));
    file.commit();

    summary.add("dead modules", static_cast<double>(outliers.dead.size()));
    summary.add("hot modules", static_cast<double>(outliers.hot.size()));
    if (!outliers.masked.empty()) summary.add("masked modules", static_cast<double>(outliers.masked.size()));
    found.addTo(summary);
    channels.writeMasks(found, summary);
    summary.add("page", std::filesystem::absolute(path_).string());
  }

 private:
  static constexpr const char* strayCluster = "a cluster is in a module that the geometry does not have";
  static constexpr const char* strayHit = "a hit is in a module that the geometry does not have";

  bool hasTruth() const override { return truth.connected(); }

  OutputFile openPage() const { return {path_, *job_, std::string(pageStart)}; }

  std::string linkToDisplay() const {
    if (!*eventDisplay) return "";
    return linkParagraph("Open the event display", job_->pathForShard(**eventDisplay), path_);
  }

  /// It is called for each range of runs.
  bool prepareForRuns(const Conditions& known) {
    if (known.has(maskedChips_)) masks_.add(known[maskedChips_]);
    if (known.has(maskedPixels_)) masks_.add(known[maskedPixels_]);
    if (referencePath_ && !reference_) reference_ = readReference(*referencePath_, known[geometry].modules().size());
    return true;
  }

  /// The tables may come from a file or from any plugin. The check comes first, so that a bad event adds nothing.
  void checkModuleIndices(const Event& event) const {
    const std::size_t modules = event[geometry].modules().size();
    if (highestOf(event[clusters].detectorIndex()) >= modules) throw std::runtime_error(strayCluster);
    if (highestOf(event[hits].detectorIndex()) >= modules) throw std::runtime_error(strayHit);
    if (hasTruth() && !std::ranges::is_sorted(event[hits].detectorIndex())) throw std::runtime_error(hitsOutOfOrder);
  }

  template <class Rows, class Filler>
  static void fillFromRows(View<const Rows> table, Filler fill) {
    for (std::uint32_t row = 0; row < table.rows(); ++row) fill(table, row);
  }

  void fillFromDigis(const Event& event) const {
    if (channels.chipCounts().isOn()) {
      channels.chipCounts().fill(event, event[digis], event[digiCounts]);
    } else {
      fillFromRows(event[digis], digiFiller(event, Memory::Host));
    }
    if (channels.pixelCounts().isOn()) channels.pixelCounts().fill(event[digis]);
  }

  void fillResiduals(const Event& event) const {
    const View<const Hits> found = event[hits];
    const View<const SimHits> crossings = event[truth];
    const ResidualFiller fill{event[residualX], event[residualY]};
    for (std::uint32_t row = 0; row < crossings.rows(); ++row) fill(found, crossings[row]);
  }

  // The module that makes the clusters has these two, if it is one of pixreco's.
  Condition<detail::MaskedChips> maskedChips_{this, optional};
  Condition<detail::MaskedPixels> maskedPixels_{this, optional};
  Condition<bool> isPrepared_{this, [this](const Conditions& known) { return prepareForRuns(known); }};
  State<Trends> trends_{this};

  JobMasks masks_;
  std::optional<std::filesystem::path> referencePath_;
  std::optional<Reference> reference_;
  const JobInfo* job_ = nullptr;
  std::filesystem::path path_;
  std::vector<std::filesystem::path> inputs_;
};
PIXRECO_MODULE(Monitor, "Fills the histograms that a pixel expert looks at first, and writes them as an HTML page");

}  // namespace pixreco::monitoring
