// Of loose tracks that share a cell or a hit, all but the best become duplicates.
//
// Each pass has two loops. In the first, every loose track enters itself at its cells or hits, which keep the best.
// In the second, it looks whether it has won. So the time is linear in the tracks, however many share a cell.
#pragma once

#include "Tuples.h"

namespace pixreco::detail::tracking {

/// The better track passes closer to the beam. Of two equal ones it is the later in canonical order.
PIXRECO_INLINE void enterForBest(const TupleList& list, std::uint32_t& best, std::uint32_t row) {
  atomic::keepBest(best, row, [&](std::uint32_t first, std::uint32_t second) {
    const Tuple& a = list.tuples[first];
    const Tuple& b = list.tuples[second];
    return a.absTip == b.absTip ? list.isBefore(b, a) : a.absTip < b.absTip;
  });
}

/// The tracks that have entered themselves at each hit.
struct HitContests {
  std::span<std::uint32_t> mostHits;
  std::span<std::uint32_t> bestTriplet;
};

PIXRECO_INLINE bool isBestInItsCells(const TupleList& list, std::uint32_t row) {
  const Tuple& tuple = list.tuples[row];
  bool best = true;
  for (std::uint32_t i = 0; i + 1 < tuple.nHits; ++i) best &= list.cell(tuple, i).bestTuple == row;
  return best;
}

PIXRECO_INLINE void enterAtHits(const TupleList& list, const HitContests& contests, std::uint32_t row) {
  const Tuple& tuple = list.tuples[row];
  for (std::uint32_t i = 0; i < tuple.nHits; ++i) {
    const std::uint32_t hit = list.hit(tuple, i);
    atomic::raiseTo(contests.mostHits[hit], tuple.nHits);
    if (tuple.nHits == 3) enterForBest(list, contests.bestTriplet[hit], row);
  }
}

/// A track loses a hit to one with more hits. A triplet also loses it to a better triplet.
PIXRECO_INLINE bool keepsItsHits(const TupleList& list, const HitContests& contests, std::uint32_t row) {
  const Tuple& tuple = list.tuples[row];
  bool keeps = true;
  for (std::uint32_t i = 0; i < tuple.nHits; ++i) {
    const std::uint32_t hit = list.hit(tuple, i);
    keeps &= contests.mostHits[hit] == tuple.nHits;
    if (tuple.nHits == 3) keeps &= contests.bestTriplet[hit] == row;
  }
  return keeps;
}

/// A track that has survived, with its place among those of its event. That place depends on timing.
struct KeptTrack {
  std::uint32_t tuple;
  std::uint32_t place;
};

struct KeptTracks {
  Temporary<KeptTrack> tracks;
  std::span<std::uint32_t> tracksOfEvent;
  std::span<std::uint32_t> hitsOfEvent;
};

template <class Workspace>
KeptTracks removeDuplicates(Workspace& work, HitRows hits, const TupleList& list, const Cuts& cuts) {
  const Temporary<Tuple> tuples = list.tuples;
  forEachRow(work, tuples, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const Tuple& tuple = tuples[row];
    if (tuple.quality != TrackQuality::loose) return;
    for (std::uint32_t i = 0; i + 1 < tuple.nHits; ++i) enterForBest(list, list.cell(tuple, i).bestTuple, row);
  });

  const HitContests contests = {.mostHits = work.zeros(hits.capacity()),
                                .bestTriplet = work.noRows(cuts.minHits == 3 ? hits.capacity() : 0)};
  forEachRow(work, tuples, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    if (tuples[row].quality != TrackQuality::loose) return;
    if (isBestInItsCells(list, row)) {
      enterAtHits(list, contests, row);
    } else {
      tuples[row].quality = TrackQuality::duplicate;
    }
  });

  const KeptTracks kept = {.tracks = work.template temporary<KeptTrack>(tuples.capacity()),
                           .tracksOfEvent = work.zeros(work.events()),
                           .hitsOfEvent = work.zeros(work.events())};
  forEachRow(work, tuples, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const Tuple& tuple = tuples[row];
    if (tuple.quality != TrackQuality::loose || !keepsItsHits(list, contests, row)) return;
    kept.tracks.append({.tuple = row, .place = atomic::add(kept.tracksOfEvent[tuple.event], 1)});
    atomic::add(kept.hitsOfEvent[tuple.event], tuple.nHits);
  });
  return kept;
}

}  // namespace pixreco::detail::tracking
