// The search for doublets and their connections. Nearly all of the tracking's time goes here, so each back end has
// loops of its own, around the cuts of DoubletCuts.h and ConnectionCuts.h.
#pragma once

#include <pixreco/DataFormats/algorithm/BatchRows.h>
#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>
#include <pixreco/DataFormats/algorithm/HostWorkspace.h>

#include "ConnectionCuts.h"

namespace pixreco::detail::tracking {

/// The hits of all the workspace's events. From here on a hit is named by its row among them.
using HitRows = BatchRows<const Hits>;

struct SearchResult {
  Temporary<Connection> connections;
  std::uint32_t doubletCapacity;  ///< Every doublet's number is below it.
};

SearchResult findConnections(HostWorkspace& work, HitRows hits, const Cuts& cuts);
SearchResult findConnections(DeviceWorkspace& work, HitRows hits, const Cuts& cuts);

}  // namespace pixreco::detail::tracking
