// Chooses the tuples that are worth a fit, fits them, and judges the result.
#pragma once

#include "Tuples.h"

namespace pixreco::detail::tracking {

/// What fitting a tuple reads and writes.
struct TupleFitter {
  TupleList list;
  View<const Hits> hits;
  const ModuleGeometry* modules;
  FitSettings settings;
  QualityCuts cuts;
  std::span<TrackFit> fits;  ///< There is a place for each tuple, which only a loose one fills.

  PIXRECO_INLINE FitHit hitOf(std::uint32_t tuple, std::uint32_t i) const {
    const std::uint32_t row = list.hit(tuple, i);
    const auto& rotation = modules[hits.detectorIndex(row)].rotation;
    return {.point = {hits.xGlobal(row), hits.yGlobal(row)},
            .z = hits.zGlobal(row),
            .localX = {rotation[0][0], rotation[0][1], rotation[0][2]},
            .localY = {rotation[1][0], rotation[1][1], rotation[1][2]},
            .varianceX = hits.xerrLocal(row),
            .varianceY = hits.yerrLocal(row)};
  }

  PIXRECO_INLINE void record(std::uint32_t row, const TrackFit& fit, bool loose) const {
    list.tuples[row].quality = loose ? TrackQuality::loose : TrackQuality::bad;
    list.tuples[row].absTip = math::abs(fit.tip);
    if (loose) fits[row] = fit;
  }
};

PIXRECO_INLINE bool isFinite(const TrackFit& fit) {
  const auto areFinite = [](auto... values) { return math::allOf(math::isFinite(values)...); };
  const Symmetric3& circle = fit.circleCovariance;
  const Symmetric2& line = fit.lineCovariance;
  return areFinite(fit.pt, fit.phi, fit.tip, fit.qOverPt, fit.cotTheta, fit.zip, fit.chi2, circle.xx, circle.xy,
                   circle.xz, circle.yy, circle.yz, circle.zz, line.xx, line.xy, line.yy);
}

/// N is the number of fitted hits, so 3 means a triplet.
template <int N>
PIXRECO_INLINE bool isLoose(const TrackFit& fit, const QualityCuts& cuts) {
  const float pt = math::select(fit.pt < cuts.chi2MaxPt, fit.pt, cuts.chi2MaxPt);
  const auto& terms = cuts.chi2Polynomial;
  const float maxChi2 = cuts.chi2Scale * (terms[0] + pt * (terms[1] + pt * (terms[2] + pt * terms[3])));
  const float maxTip = N == 3 ? cuts.tripletMaxTip : cuts.maxTip;
  const float minPt = N == 3 ? cuts.tripletMinPt : cuts.minPt;
  const bool fitsWell = fit.chi2 < maxChi2;
  const bool fromBeam = math::allOf(math::abs(fit.zip) < cuts.maxZip, math::abs(fit.tip) < maxTip);
  return math::allOf(isFinite(fit), fitsWell, fromBeam, fit.pt > minPt);
}

/// Each fits the first N hits of the listed tuples. The host takes a vector of tuples at a time.
template <int N>
void fitListed(HostWorkspace& work, Temporary<std::uint32_t> listed, const TupleFitter& fitter);

#ifdef __CUDACC__
template <int N>
void fitListed(DeviceWorkspace& work, Temporary<std::uint32_t> listed, const TupleFitter& fitter) {
  forEachRow(work, listed, [=] __device__(std::uint32_t i) {
    const std::uint32_t tuple = listed[i];
    std::array<FitHit, N> hits;
    for (int hit = 0; hit < N; ++hit) hits[hit] = fitter.hitOf(tuple, hit);
    const TrackFit fit = fitBrokenLine<N>(hits, fitter.settings);
    fitter.record(tuple, fit, isLoose<N>(fit, fitter.cuts));
  });
}
#endif

/// A tuple that shares a cell with a longer one is only a piece of that particle's track.
PIXRECO_INLINE bool sharesCellWithLonger(const TupleList& list, std::uint32_t tuple) {
  bool shares = false;
  for (std::uint32_t i = 0; i + 1 < list.nHits(tuple); ++i) shares |= list.cell(tuple, i).mostHits > list.nHits(tuple);
  return shares;
}

/// Lists the tuples of which N hits are to be fitted, so that neighbouring lanes run the same code, and fits them.
template <int N, class Workspace>
void listAndFit(Workspace& work, const TupleFitter& fitter) {
  const TupleList list = fitter.list;
  const auto listed = work.template temporary<std::uint32_t>(list.tuples.size());
  const auto count = [=] PIXRECO_HOST_DEVICE(std::uint32_t tuple) -> std::uint32_t {
    const bool hasLength = N == 3 ? list.nHits(tuple) == 3 : list.nHits(tuple) > 3;
    return hasLength && !sharesCellWithLonger(list, tuple) ? 1 : 0;
  };
  const auto fill = [] PIXRECO_HOST_DEVICE(std::uint32_t tuple, std::uint32_t /*first*/, std::span<std::uint32_t> own) {
    own[0] = tuple;
  };
  countAndFill(work, list.starts, listed, count, fill);
  fitListed<N>(work, listed, fitter);
}

/// Sets the quality of every tuple, and returns their fits.
template <class Workspace>
std::span<const TrackFit> fitTuples(Workspace& work, HitRows hits, const TupleList& list, const Cuts& cuts) {
  const TupleFitter fitter = {.list = list,
                              .hits = hits.all(),
                              .modules = cuts.modules,
                              .settings = cuts.fit,
                              .cuts = cuts.quality,
                              .fits = work.template array<TrackFit>(list.tuples.size())};
  if (cuts.minHits == 3) listAndFit<3>(work, fitter);
  listAndFit<4>(work, fitter);
  return fitter.fits;
}

}  // namespace pixreco::detail::tracking
