// Writes the kept tracks into the output tables in canonical order, which removes every trace of timing.
#pragma once

#include "Duplicates.h"

namespace pixreco::detail::tracking {

template <class Workspace>
struct TrackOutputs {
  typename Workspace::template Target<Tracks> tracks;
  typename Workspace::template Target<TrackHits> trackHits;
  BatchRows<TrackCounts> counts;
};

/// The first hit is at hand here, because it decides nearly every comparison of the sort.
struct alignas(8) SortedTrack {
  std::uint32_t firstHit;
  std::uint32_t tuple;
};

PIXRECO_INLINE Tracks::Row rowOf(const Tuple& tuple, const TrackFit& fit, std::uint32_t firstHit) {
  return {.quality = TrackQuality::loose,
          .nHits = tuple.nHits,
          .firstHit = firstHit,
          .charge = static_cast<std::int8_t>(fit.qOverPt > 0 ? 1 : -1),
          .vertex = noVertex,
          .pt = fit.pt,
          .eta = math::asinh(fit.cotTheta),
          .phi = fit.phi,
          .tip = fit.tip,
          .qOverPt = fit.qOverPt,
          .cotTheta = fit.cotTheta,
          .zip = fit.zip,
          .chi2 = fit.chi2,
          .covPhiPhi = fit.circleCovariance.xx,
          .covPhiTip = fit.circleCovariance.xy,
          .covPhiQOverPt = fit.circleCovariance.xz,
          .covTipTip = fit.circleCovariance.yy,
          .covTipQOverPt = fit.circleCovariance.yz,
          .covQOverPtQOverPt = fit.circleCovariance.zz,
          .covCotThetaCotTheta = fit.lineCovariance.xx,
          .covCotThetaZip = fit.lineCovariance.xy,
          .covZipZip = fit.lineCovariance.yy};
}

template <class Workspace>
void storeTracks(Workspace& work, HitRows hits, const TupleList& list, std::span<const TrackFit> fits,
                 const KeptTracks& kept, const TrackOutputs<Workspace>& outputs) {
  const BatchRows<Tracks> allTracks = layOut(work, outputs.tracks, kept.tracksOfEvent);
  const BatchRows<TrackHits> allTrackHits = layOut(work, outputs.trackHits, kept.hitsOfEvent);
  const BatchRows<TrackCounts> counts = outputs.counts;

  // Gather the tracks of each event.
  const auto gathered = work.template array<SortedTrack>(allTracks.capacity());
  forEachRow(work, list.starts, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const Tuple& tuple = list.tuples[row];
    if (tuple.quality != TrackQuality::loose) return;
    allTracks.partOf(gathered, tuple.event)[kept.placeInEvent[row]] = {.firstHit = list.hit(row, 0), .tuple = row};
  });

  const auto spare = work.template array<SortedTrack>(allTracks.capacity());
  forEachEvent(work, [=] PIXRECO_HOST_DEVICE(Team & team, std::uint32_t event) {
    const std::span<SortedTrack> unsorted = allTracks.partOf(gathered, event);
    const std::span<SortedTrack> order = team.fastArray(unsorted);
    team.forEach(order.size(), [&](std::uint32_t track) { order[track] = unsorted[track]; });
    team.sort(order, team.fastArray(allTracks.partOf(spare, event)), [&](SortedTrack a, SortedTrack b) {
      return a.firstHit != b.firstHit ? a.firstHit < b.firstHit : list.isBefore(a.tuple, b.tuple);
    });

    const View<Tracks> tracks = allTracks[event];
    const auto hitsOf = [&](std::uint32_t track) { return list.nHits(order[track].tuple); };
    team.countAndFill(order.size(), hitsOf,
                      [&](std::uint32_t track, std::uint32_t first) { tracks.firstHit(track) = first; });

    const View<TrackHits> trackHits = allTrackHits[event];
    team.forEach(order.size(), [&](std::uint32_t track) {
      const std::uint32_t tuple = order[track].tuple;
      const std::uint32_t first = tracks.firstHit(track);
      tracks.set(track, rowOf(list.tuples[tuple], fits[tuple], first));
      for (std::uint32_t i = 0; i < list.nHits(tuple); ++i)
        trackHits.hit(first + i) = list.hit(tuple, i) - hits.begin(event);
    });
    team.once([&] { counts[event].nTuples(0) = list.tuplesOfEvent[event]; });
  });
}

}  // namespace pixreco::detail::tracking
