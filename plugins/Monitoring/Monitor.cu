#include <numeric>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

#include "NearestHit.h"
#include "Page.h"

namespace pixreco::monitoring {

class Monitor : public Analyzer {
 public:
  Input<Digis> digis{this, "clusters", "The digis"};
  Input<Clusters> clusters{this, "clusters", "The clusters"};
  Input<FedErrors> errors{this, "clusters", "The errors"};
  Input<Hits> hits{this, "hits", "The hits"};
  Input<SimHits> truth{this, "truth", "True crossing points, for residuals", optional};
  Parameter<std::string> page{this, "page", "monitor.html", "The page to write; it replaces an earlier such page"};
  Parameter<std::string> title{this, "title", "Pixel monitoring", "Its heading"};

  Condition<Geometry> geometry{this};
  // Plots cannot change their axes, so the first range of runs frames all.
  Condition<bool> framed{this, [this](const Conditions& known) {
                           if (!layout_) layout_.emplace(known[geometry]);
                           return true;
                         }};
  State<Histograms> histograms{this};

  void beginJob(const JobInfo& job) override {
    job_ = &job;
    path_ = job.pathForShard(*page);
    inputs_ = job.inputs();
    openPage();  // so that a wrong path does not show only after hours
  }

  void analyze(const Event& event) const override {
    Histograms& sums = event[histograms];
    ++sums.events;
    countDigis(event[digis], sums.digis);
    fillClusters(event[clusters], event[geometry], sums);
    fillHits(event[hits], event[truth], sums);
    const View<const FedErrors> found = event[errors];
    for (std::uint32_t i = 0; i < found.rows(); ++i) ++sums.errors[found.fed(i)][found.type(i)];
    if (event.position() < sums.display.position && event[clusters].rows() > 0) sums.display = displayOf(event);
  }

  void endJob(Summary& summary) override {
    const Histograms sums = histograms.merged();
    if (!layout_ || (sums.events == 0 && !summary.complete())) return;
    const std::vector<Outlier> outliers = findOutliers(*layout_, sums);
    OutputFile file = openPage();
    file.write(renderPage({*title, inputs_, summary.complete(), truth.connected()}, *layout_, sums, outliers));
    file.commit();
    summary.add("dead modules", static_cast<double>(std::ranges::count(outliers, false, &Outlier::hot)));
    summary.add("hot modules", static_cast<double>(std::ranges::count(outliers, true, &Outlier::hot)));
    summary.add("page", std::filesystem::absolute(path_).string());
  }

 private:
  OutputFile openPage() const { return {path_, *job_, std::string(pageStart)}; }

  void countDigis(View<const Digis> all, Counter& perModule) const {
    for (std::uint32_t i = 0; i < all.rows(); ++i) {
      if (const auto module = layout_->moduleOf(all, i)) perModule.add(*module);
    }
  }

  static void fillClusters(View<const Clusters> found, const Geometry& detector, Histograms& sums) {
    for (std::uint32_t i = 0; i < found.rows(); ++i) {
      if (found.detectorIndex(i) >= detector.modules().size())
        throw std::runtime_error("a cluster is in a module that the geometry does not have");
      const bool inBarrel = detector.modules()[found.detectorIndex(i)].barrel != 0;
      (inBarrel ? sums.barrelCharge : sums.diskCharge).fill(Histograms::chargeAxis, found.charge(i) / 1000.);
      (inBarrel ? sums.barrelSize : sums.diskSize).fill(Histograms::sizeAxis, found.size(i));
    }
  }

  void fillHits(View<const Hits> found, View<const SimHits> crossings, Histograms& sums) const {
    for (std::uint32_t i = 0; i < found.rows(); ++i) {
      sums.hits.add(found.detectorIndex(i));
      sums.rz.fill(layout_->z, found.zGlobal(i), layout_->r, found.rGlobal(i));
      sums.xy.fill(layout_->xy, found.xGlobal(i), layout_->xy, found.yGlobal(i));
    }
    constexpr double window = 0.03, micrometres = 1e4;
    for (std::uint32_t i = 0; i < crossings.rows(); ++i) {
      const std::optional<Residual> residual = nearestHit(found, crossings[i], window);
      if (!residual) continue;
      sums.residualX.fill(Histograms::residualAxis, residual->x * micrometres);
      sums.residualY.fill(Histograms::residualAxis, residual->y * micrometres);
    }
  }

  Display displayOf(const Event& event) const {
    const View<const Digis> all = event[digis];
    Counter perModule;
    countDigis(all, perModule);
    std::vector<std::uint32_t> busiest(perModule.counts.size());
    std::iota(busiest.begin(), busiest.end(), 0);
    std::ranges::sort(busiest, {}, [&](std::uint32_t module) { return std::pair(~perModule[module], module); });

    Display display{event.position(), event.id()};
    for (const std::uint32_t module : busiest) {
      if (display.modules.size() == Display::mostModules || perModule[module] == 0) break;
      Display::Module& shown =
          display.modules.emplace_back(Display::Module{module, static_cast<std::uint32_t>(perModule[module])});
      for (std::uint32_t i = 0; i < all.rows() && shown.pixels.size() < Display::mostPixels; ++i) {
        if (layout_->moduleOf(all, i) == module)
          shown.pixels.push_back({all.xx(i), all.yy(i), all.clus(i), all.adc(i)});
      }
    }
    return display;
  }

  const JobInfo* job_ = nullptr;
  std::filesystem::path path_;
  std::vector<std::filesystem::path> inputs_;
  std::optional<Layout> layout_;
};
PIXRECO_MODULE(Monitor, "Fills the histograms that a pixel expert looks at first, and writes them as an HTML page");

}  // namespace pixreco::monitoring
