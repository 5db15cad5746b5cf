// Of loose tracks that share a cell or a hit, all but the best become duplicates.
//
// Each pass has two loops. In the first, every loose track enters itself at its cells or hits, which keep the best.
// In the second, it looks whether it has won. So the time is linear in the tracks, however many share a cell.
#pragma once

#include "Tuples.h"

namespace pixreco::detail::tracking {

/// The better track passes closer to the beam. Of two equal ones it is the later in canonical order.
PIXRECO_INLINE void enterForBest(const TupleList& list, std::uint32_t& best, std::uint32_t tuple) {
  atomic::keepBest(best, tuple, [&](std::uint32_t a, std::uint32_t b) {
    const float tipOfA = list.tuples[a].absTip;
    const float tipOfB = list.tuples[b].absTip;
    return tipOfA == tipOfB ? list.isBefore(b, a) : tipOfA < tipOfB;
  });
}

PIXRECO_INLINE void enterAtCells(const TupleList& list, std::uint32_t tuple) {
  for (std::uint32_t i = 0; i + 1 < list.nHits(tuple); ++i) enterForBest(list, list.cell(tuple, i).bestTuple, tuple);
}

PIXRECO_INLINE bool keepsItsCells(const TupleList& list, std::uint32_t tuple) {
  bool keeps = true;
  for (std::uint32_t i = 0; i + 1 < list.nHits(tuple); ++i) keeps &= list.cell(tuple, i).bestTuple == tuple;
  return keeps;
}

/// What a hit remembers of the tracks that have entered themselves at it.
struct alignas(8) HitContest {
  std::uint32_t mostHits = 0;
  std::uint32_t bestTriplet = noRow;
};

/// Few hits are on a track, so only those are prepared.
PIXRECO_INLINE void openContests(const TupleList& list, std::span<HitContest> contests, std::uint32_t tuple) {
  for (std::uint32_t i = 0; i < list.nHits(tuple); ++i) contests[list.hit(tuple, i)] = {};
}

PIXRECO_INLINE void enterAtHits(const TupleList& list, std::span<HitContest> contests, std::uint32_t tuple) {
  const std::uint32_t nHits = list.nHits(tuple);
  for (std::uint32_t i = 0; i < nHits; ++i) {
    HitContest& contest = contests[list.hit(tuple, i)];
    atomic::raiseTo(contest.mostHits, nHits);
    if (nHits == 3) enterForBest(list, contest.bestTriplet, tuple);
  }
}

/// A track loses a hit to one with more hits. A triplet also loses it to a better triplet.
PIXRECO_INLINE bool keepsItsHits(const TupleList& list, std::span<const HitContest> contests, std::uint32_t tuple) {
  const std::uint32_t nHits = list.nHits(tuple);
  bool keeps = true;
  for (std::uint32_t i = 0; i < nHits; ++i) {
    const HitContest contest = contests[list.hit(tuple, i)];
    keeps &= contest.mostHits == nHits;
    if (nHits == 3) keeps &= contest.bestTriplet == tuple;
  }
  return keeps;
}

/// The tracks that are still loose at the end.
struct KeptTracks {
  std::span<std::uint32_t> placeInEvent;  ///< It is set for each such tuple. The order depends on timing.
  std::span<std::uint32_t> tracksOfEvent;
  std::span<std::uint32_t> hitsOfEvent;
};

template <class Workspace>
KeptTracks removeDuplicates(Workspace& work, HitRows hits, const TupleList& list) {
  const std::span<Tuple> tuples = list.tuples;
  const std::span<HitContest> contests = work.template array<HitContest>(hits.capacity());
  forEachRow(work, list.starts, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    if (tuples[row].quality != TrackQuality::loose) return;
    enterAtCells(list, row);
    openContests(list, contests, row);
  });

  forEachRow(work, list.starts, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    if (tuples[row].quality != TrackQuality::loose) return;
    if (keepsItsCells(list, row)) {
      enterAtHits(list, contests, row);
    } else {
      tuples[row].quality = TrackQuality::duplicate;
    }
  });

  const KeptTracks kept = {.placeInEvent = work.template array<std::uint32_t>(tuples.size()),
                           .tracksOfEvent = work.zeros(work.events()),
                           .hitsOfEvent = work.zeros(work.events())};
  forEachRow(work, list.starts, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    Tuple& tuple = tuples[row];
    if (tuple.quality != TrackQuality::loose) return;
    if (keepsItsHits(list, contests, row)) {
      kept.placeInEvent[row] = atomic::add(kept.tracksOfEvent[tuple.event], 1);
      atomic::add(kept.hitsOfEvent[tuple.event], tuple.nHits);
    } else {
      tuple.quality = TrackQuality::duplicate;
    }
  });
  return kept;
}

}  // namespace pixreco::detail::tracking
