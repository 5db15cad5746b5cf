#include <pixreco/DataFormats/RawData.h>
#include <pixreco/framework/Module.h>

#include "Random.h"

namespace pixreco::simulation {

struct Corrupt : Module {
  Input<FedFragments> fragmentsIn{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> bytesIn{this, "raw", "The bytes that hold them"};
  Output<FedFragments> fragments{this, "fragments", "The same, some with a wrong size"};
  Output<FedBytes> bytes{this, "bytes", "The same, damaged"};
  Parameter<std::uint64_t> seed{this, "seed", 1, "The damage depends only on this and the event's position"};
  Parameter<double> share{this, "share", 0.2, "Of the fragments that are damaged", between(0, 1)};

  void produce(Event& event) const {
    Random random(*seed, event.position());
    const View<FedBytes> copy = event.make(bytes).resize(event[bytesIn].rows());
    std::ranges::copy(event[bytesIn].byte(), copy.byte().begin());
    for (std::uint32_t i = 0; i < event[fragmentsIn].rows(); ++i) {
      FedFragments::Row fragment = event[fragmentsIn][i];
      const std::size_t size = bytesOf(fragment, copy).size();
      if (size > 0 && random.uniform() < *share)
        fragment.size = damage(copy.byte().subspan(fragment.offset, size), random);
      event.make(fragments).append(fragment);
    }
  }

  /// Returns the fragment's new size.
  static std::uint32_t damage(std::span<std::uint8_t> fragment, Random& random) {
    const auto below = [&](std::size_t limit) {
      return static_cast<std::size_t>(random.uniform() * static_cast<double>(limit));
    };
    const auto flipBits = [&](std::span<std::uint8_t> part, std::size_t count) {
      for (; count > 0; --count) part[below(part.size())] ^= 1U << below(8);
    };
    const std::size_t edge = std::min<std::size_t>(fragment.size(), 8);
    const std::span<std::uint8_t> tail = fragment.subspan(below(fragment.size()) / 4 * 4);
    const std::span<std::uint8_t> stretch = tail.first(below(tail.size()));
    switch (below(8)) {
      case 0:
        flipBits(fragment.first(edge), 1 + below(4));
        break;
      case 1:
        flipBits(fragment.last(edge), 1 + below(4));
        break;
      case 2:
        return below(2) == 0 ? below(fragment.size()) : below(fragment.size()) / 8 * 8;
      case 3:
        std::ranges::generate(stretch, [&] { return below(256); });
        break;
      case 4:
        std::ranges::fill(stretch, below(2) == 0 ? 0 : 255);
        break;
      case 5:  // words that come twice
        std::memmove(stretch.data(), &fragment[below(fragment.size() - stretch.size()) / 4 * 4], stretch.size());
        break;
      default:
        flipBits(fragment, 1 + below(fragment.size() / 8));
    }
    return fragment.size();
  }
};
PIXRECO_MODULE(Corrupt, "Damages raw data at random, for tests");

}  // namespace pixreco::simulation
