// How the rates change from one luminosity block to the next.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/framework/Archive.h>
#include <pixreco/framework/Event.h>

namespace pixreco::monitoring {

struct Trends {
  struct BlockId {
    auto operator<=>(const BlockId&) const = default;

    std::uint32_t run, luminosityBlock;
  };

  struct Block {
    void operator+=(const Block& other);

    std::uint64_t events = 0;
    std::uint64_t digis = 0;
    std::uint64_t clusters = 0;
    std::uint64_t charge = 0;  ///< of the clusters
    std::uint64_t errors = 0;
  };

  void add(const EventId& id, View<const Digis> digis, View<const Clusters> clusters, std::uint32_t errors);
  void operator+=(const Trends& other);
  void serialize(Archive& archive) { archive(blocks); }

  /// The page's section. It is empty if there are no blocks.
  std::string html() const;

  std::map<BlockId, Block> blocks;
};

}  // namespace pixreco::monitoring
