#include "PlainTracking.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "SinglePrecisionFit.h"

namespace pixreco::test {
namespace {

class BruteForceTracker {
 public:
  BruteForceTracker(const HitList& hits, const TrackOptions& options, const Geometry& geometry)
      : hits_(hits), options_(options), geometry_(geometry) {}

  PlainTracks run() {
    makeDoublets();
    connect();
    killFishbones();
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (cells_[cell].start && cells_[cell].alive) follow(cell, {cells_[cell].inner});
    }
    std::ranges::sort(tuples_);
    result_.tuples = tuples_.size();
    clean(looseTracks());
    return result_;
  }

 private:
  struct Doublet {
    std::uint32_t inner, outer;
    bool start;
    bool connected = false;
    bool alive = true;
    std::vector<std::size_t> next = {};
  };
  struct Track {
    HitChain chain;
    float absTip;
  };

  const ModuleGeometry& moduleOf(std::uint32_t hit) const { return geometry_.modules()[hits_[hit].detectorIndex]; }

  float byLayer(const std::vector<float>& values, std::uint32_t hit) const {
    return values.size() == 1 ? values[0] : values.at(moduleOf(hit).layer);
  }

  bool passesSizeCuts(std::uint32_t i, std::uint32_t o) const {
    const bool damaged =
        !options_.idealConditions && moduleOf(i).layer == 0 &&
        hits_[i].detectorIndex / options_.innerLadders->modulesPerLadder % 2 == options_.innerLadders->first;
    const float si = damaged ? -1 : hits_[i].clusterSizeY;
    const float so = hits_[o].clusterSizeY;
    if (moduleOf(i).barrel == 0 || si <= 0) return true;
    if (moduleOf(o).barrel != 0) return so <= 0 || std::abs(so - si) <= byLayer(options_.maxSizeDifference, i);
    const float slope = std::abs((hits_[o].zGlobal - hits_[i].zGlobal) / (hits_[o].rGlobal - hits_[i].rGlobal));
    return si >= byLayer(options_.minSize, i) &&
           std::abs(si - std::trunc(slope * options_.sizePerSlope + 0.5F)) <= options_.maxSizeResidual;
  }

  bool isDoublet(const LayerPair& pair, std::uint32_t i, std::uint32_t o, int units) const {
    const float zi = hits_[i].zGlobal, ri = hits_[i].rGlobal, zo = hits_[o].zGlobal, ro = hits_[o].rGlobal;
    const auto within = [](Interval range, float value) { return range.low <= value && value <= range.high; };
    const float dr = ro - ri;
    const float phi = static_cast<float>(units) * static_cast<float>(std::numbers::pi / 32768);
    const float radius = options_.doubletMinPt * options_.radiusPerGeV;
    return within(pair.innerZ, zi) && within(pair.innerR, ri) && within(pair.outerZ, zo) && within(pair.outerR, ro) &&
           within(pair.deltaZ, zo - zi) && dr > 0 && dr <= pair.maxDr &&
           std::abs(zi * ro - ri * zo) <= options_.maxZ0 * dr &&
           phi * phi * (4 * radius * radius - ri * ro) <= dr * dr && passesSizeCuts(i, o);
  }

  void makeDoublets() {
    std::map<std::uint32_t, std::vector<std::uint32_t>> ofLayer;
    for (std::uint32_t hit = 0; hit < hits_.size(); ++hit) ofLayer[moduleOf(hit).layer].push_back(hit);
    const Hits::Row* rows = hits_.data();
    for (const LayerPair& pair : options_.pairs) {
      const std::size_t before = cells_.size();
      const std::uint32_t* outerHits = ofLayer[pair.outer].data();
      const std::size_t outerCount = ofLayer[pair.outer].size();
      for (const std::uint32_t i : ofLayer[pair.inner]) {
        for (std::size_t k = 0; k < outerCount; ++k) {
          const std::uint32_t o = outerHits[k];
          const int units = std::abs(static_cast<std::int16_t>(rows[o].iphi - rows[i].iphi));
          if (units <= static_cast<int>(pair.window) && isDoublet(pair, i, o, units))
            cells_.push_back({i, o, pair.start});
        }
      }
      result_.doubletsOfPair.push_back(cells_.size() - before);
    }
    result_.doublets = cells_.size();
  }

  bool isAligned(const Hits::Row& a, const Hits::Row& b, const Hits::Row& c, float limit) const {
    const float w = std::abs(a.rGlobal - c.rGlobal);
    const float d = w * w + (a.zGlobal - c.zGlobal) * (a.zGlobal - c.zGlobal);
    const float area = std::abs(a.zGlobal * (b.rGlobal - c.rGlobal) + b.zGlobal * (c.rGlobal - a.rGlobal) +
                                c.zGlobal * (a.rGlobal - b.rGlobal));
    return area * (options_.kinkMinPt * std::sqrt(d)) <= limit * d * w;
  }

  bool isOnCircle(const Hits::Row& a, const Hits::Row& b, const Hits::Row& c, float maxDca) const {
    const float ax = a.xGlobal - b.xGlobal, ay = a.yGlobal - b.yGlobal, aa = ax * ax + ay * ay;
    const float bx = c.xGlobal - b.xGlobal, by = c.yGlobal - b.yGlobal, bb = bx * bx + by * by;
    const float e = aa * by - bb * ay, f = aa * bx - bb * ax, n = 1 / std::sqrt(e * e + f * f);
    const float k = 2 * (ax * by - ay * bx) * n;
    const float u = k * b.xGlobal + e * n, v = k * b.yGlobal - f * n;
    return std::abs(k) <= options_.maxCurvature && std::abs(std::sqrt(u * u + v * v) - 1) < maxDca * std::abs(k);
  }

  void connect() {
    std::vector<std::vector<std::size_t>> beginningAt(hits_.size());
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) beginningAt[cells_[cell].inner].push_back(cell);
    for (Doublet& first : cells_) {
      for (const std::size_t second : beginningAt[first.outer]) {
        const Hits::Row &a = hits_[first.inner], &b = hits_[first.outer], &c = hits_[cells_[second].outer];
        ++result_.connectionsTested;
        if (!isAligned(a, b, c, byLayer(options_.maxKink, first.outer))) continue;
        ++result_.connectionsAligned;
        if (!isOnCircle(a, b, c, byLayer(options_.maxDca, first.inner))) continue;
        ++result_.connections;
        first.next.push_back(second);
        first.connected = true;
        cells_[second].connected = true;
      }
    }
  }

  bool kills(const Doublet& other, const Doublet& cell) const {
    const auto dot = [&](const Doublet& p, const Doublet& q) {
      const Hits::Row &a = hits_[p.inner], &b = hits_[q.inner], &end = hits_[cell.outer];
      return (a.xGlobal - end.xGlobal) * (b.xGlobal - end.xGlobal) +
             (a.yGlobal - end.yGlobal) * (b.yGlobal - end.yGlobal) +
             (a.zGlobal - end.zGlobal) * (b.zGlobal - end.zGlobal);
    };
    const float n = dot(cell, cell), otherN = dot(other, other), c = dot(cell, other);
    return hits_[other.inner].detectorIndex != hits_[cell.inner].detectorIndex &&
           c * c >= options_.fishboneCos2 * (n * otherN) && std::pair(otherN, other.inner) < std::pair(n, cell.inner);
  }

  void killFishbones() {
    std::map<std::uint32_t, std::vector<Doublet*>> endingAt;
    for (Doublet& cell : cells_) {
      if (cell.connected) endingAt[cell.outer].push_back(&cell);
    }
    for (const auto& [hit, cells] : endingAt) {
      for (Doublet* cell : cells) {
        cell->alive = std::ranges::none_of(cells, [&](const Doublet* other) { return kills(*other, *cell); });
        result_.fishboneKilled += cell->alive ? 0 : 1;
        ++result_.connectedCells;
      }
    }
  }

  void follow(std::size_t cell, HitChain chain) {
    chain.push_back(cells_[cell].outer);
    bool ends = true;
    for (const std::size_t next : cells_[cell].next) {
      if (!cells_[next].alive) continue;
      ends = false;
      follow(next, chain);
    }
    if (ends && chain.size() >= options_.minHits) tuples_.push_back(chain);
  }

  static bool shareCell(const HitChain& a, const HitChain& b) {
    for (std::size_t i = 1; i < a.size(); ++i) {
      for (std::size_t k = 1; k < b.size(); ++k) {
        if (a[i - 1] == b[k - 1] && a[i] == b[k]) return true;
      }
    }
    return false;
  }

  bool isLoose(const detail::tracking::TrackFit& fit, std::size_t hits) const {
    const double p = std::min(fit.pt, 10.F);
    const double maxChi2 = 30 * (0.68177776 + 0.74609577 * p - 0.08035491 * p * p + 0.00315399 * p * p * p);
    const bool fromBeam =
        hits == 3 ? std::abs(fit.tip) < 0.3F && fit.pt > 0.5F : std::abs(fit.tip) < 0.5F && fit.pt > 0.3F;
    return std::isfinite(fit.pt) && 3 * fit.chi2 < maxChi2 && std::abs(fit.zip) < 12 && fromBeam;
  }

  std::vector<Track> looseTracks() const {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> longest;
    for (const HitChain& chain : tuples_) {
      for (std::size_t i = 1; i < chain.size(); ++i) {
        std::size_t& most = longest[{chain[i - 1], chain[i]}];
        most = std::max(most, chain.size());
      }
    }
    std::vector<Track> loose;
    for (const HitChain& chain : tuples_) {
      bool shorter = false;
      for (std::size_t i = 1; i < chain.size(); ++i) shorter |= longest[{chain[i - 1], chain[i]}] > chain.size();
      if (shorter) continue;
      HitList hits;
      for (const std::uint32_t hit : chain) hits.push_back(hits_[hit]);
      const detail::tracking::TrackFit fit = singlePrecisionFit(hits, geometry_);
      if (isLoose(fit, chain.size())) loose.push_back({chain, std::abs(fit.tip)});
    }
    return loose;
  }

  /// The tracks that no other one beats. Only those that share a hit need be asked.
  template <class Beats>
  static std::vector<Track> unbeaten(const std::vector<Track>& tracks, Beats beats) {
    std::map<std::uint32_t, std::vector<const Track*>> atHit;
    for (const Track& track : tracks) {
      for (const std::uint32_t hit : track.chain) atHit[hit].push_back(&track);
    }
    std::vector<Track> left;
    for (const Track& track : tracks) {
      const auto losesAt = [&](std::uint32_t hit) {
        return std::ranges::any_of(atHit[hit], [&](const Track* other) { return beats(*other, track); });
      };
      if (std::ranges::none_of(track.chain, losesAt)) left.push_back(track);
    }
    return left;
  }

  void clean(const std::vector<Track>& loose) {
    const auto better = [](const Track& a, const Track& b) {
      return a.absTip < b.absTip || (a.absTip == b.absTip && a.chain > b.chain);
    };
    const auto afterCells =
        unbeaten(loose, [&](const Track& a, const Track& b) { return better(a, b) && shareCell(a.chain, b.chain); });
    const auto afterHits = unbeaten(afterCells, [&](const Track& a, const Track& b) {
      return a.chain.size() > b.chain.size() || (a.chain.size() == 3 && b.chain.size() == 3 && better(a, b));
    });
    result_.lostCells = loose.size() - afterCells.size();
    result_.lostHits = afterCells.size() - afterHits.size();
    for (const Track& track : afterHits) result_.kept.push_back(track.chain);
  }

  const HitList& hits_;
  const TrackOptions& options_;
  const Geometry& geometry_;
  std::vector<Doublet> cells_;
  std::vector<HitChain> tuples_;
  PlainTracks result_;
};

}  // namespace

PlainTracks plainTracks(const HitList& hits, const TrackOptions& options, const Geometry& geometry) {
  return BruteForceTracker(hits, options, geometry).run();
}

}  // namespace pixreco::test
