#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/framework/Histogram.h>

using namespace pixreco;

struct TrackCharge : Analyzer {
  Input<Tracks> tracks{this, "tracks", "The tracks"};
  Input<TrackHits> trackHits{this, "tracks", "Their lists of hits"};
  Input<Hits> hits{this, "hits", "The hits that they were made from"};
  Parameter<float> minPt{this, "minPt", 1, "Least transverse momentum, in GeV"};
  Histogram1D charge{this, "charge", "Charge of the hits on tracks", Axis(100, 0, 100'000, "charge (e)")};

  void analyze(const Event& event) const override {
    const View<const Tracks> all = event[tracks];
    for (std::uint32_t track = 0; track < all.rows(); ++track) {
      if (all.pt(track) < *minPt) continue;
      for (std::uint32_t i = 0; i < all.nHits(track); ++i) {
        // These indices come from other modules, so we check them.
        const std::size_t entry = std::size_t{all.firstHit(track)} + i;
        if (entry >= event[trackHits].rows()) throw std::runtime_error("a track has no list of hits");
        const std::uint32_t hit = event[trackHits].hit(entry);
        if (hit >= event[hits].rows()) throw std::runtime_error("the tracks were made from other hits");
        event[charge].fill(event[hits].charge(hit));
      }
    }
  }

  void endJob(Summary& summary) override { summary.add("hits on tracks", charge.merged().entries()); }
};
PIXRECO_MODULE(TrackCharge, "Fills a histogram of the charge of the hits on tracks");
