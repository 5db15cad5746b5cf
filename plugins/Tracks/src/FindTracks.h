// From hits to tracks, by Patatrack's method: A. Bocci et al., Front. Big Data 3 (2020) 601728. Start reading here.
#pragma once

#include "StoreTracks.h"
#include "TupleFits.h"

namespace pixreco::detail::tracking {

template <class Workspace>
void findTracks(Workspace& work, const TrackingSetup& setup, HitRows hits, const TrackOutputs<Workspace>& outputs) {
  const Cuts cuts = setup.in(work.memory());
  const SearchResult connections = findConnections(work, hits, cuts);
  const CellGraph graph = buildCellGraph(work, hits, connections, cuts);
  const TupleList tuples = findTuples(work, hits, graph, cuts);
  const std::span<const TrackFit> fits = fitTuples(work, hits, tuples, cuts);
  const KeptTracks kept = removeDuplicates(work, hits, tuples);
  storeTracks(work, hits, tuples, fits, kept, outputs);
}

}  // namespace pixreco::detail::tracking
