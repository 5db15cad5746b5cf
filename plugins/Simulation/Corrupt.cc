#include <algorithm>
#include <cstring>
#include <span>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/framework/Module.h>

#include "Random.h"

namespace pixreco::simulation {
namespace {

using Bytes = std::span<std::uint8_t>;

constexpr std::size_t wordBytes = 4;
constexpr std::size_t headerBytes = 8;  // A trailer has as many, and a right fragment has a multiple of them.

enum class Damage { Header, Trailer, CutShort, RandomBytes, ConstantBytes, RepeatedWords, BitFlips };

Damage drawDamage(Random& random) {
  constexpr Damage kinds[] = {Damage::Header,        Damage::Trailer,       Damage::CutShort, Damage::RandomBytes,
                              Damage::ConstantBytes, Damage::RepeatedWords, Damage::BitFlips, Damage::BitFlips};
  return kinds[random.below(std::size(kinds))];
}

std::size_t roundDown(std::size_t size, std::size_t unit) { return size / unit * unit; }

/// Flips at least one bit, and at most `most`.
void flipBits(Bytes bytes, std::size_t most, Random& random) {
  const std::size_t count = 1 + random.below(most);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t bit = random.below(8);
    const std::size_t byte = random.below(bytes.size());
    bytes[byte] ^= 1U << bit;
  }
}

/// A part of the fragment that begins at a word.
Bytes drawPart(Bytes fragment, Random& random) {
  const std::size_t start = roundDown(random.below(fragment.size()), wordBytes);
  const std::size_t size = random.below(fragment.size() - start);
  return fragment.subspan(start, size);
}

/// Damages a fragment in one way, and returns its new size.
std::size_t damage(Bytes fragment, Random& random) {
  constexpr std::size_t mostFlipsInHeader = 4;
  const std::size_t frameBytes = std::min(fragment.size(), headerBytes);
  const Bytes part = drawPart(fragment, random);
  switch (drawDamage(random)) {
    case Damage::Header:
      flipBits(fragment.first(frameBytes), mostFlipsInHeader, random);
      break;
    case Damage::Trailer:
      flipBits(fragment.last(frameBytes), mostFlipsInHeader, random);
      break;
    case Damage::CutShort: {
      const bool anySize = random.below(2) == 0;
      const std::size_t size = random.below(fragment.size());
      return anySize ? size : roundDown(size, headerBytes);
    }
    case Damage::RandomBytes:
      for (std::uint8_t& byte : part) byte = random.below(256);
      break;
    case Damage::ConstantBytes: {
      const std::uint8_t value = random.below(2) == 0 ? 0x00 : 0xFF;
      std::ranges::fill(part, value);
      break;
    }
    case Damage::RepeatedWords: {
      const std::size_t from = roundDown(random.below(fragment.size() - part.size()), wordBytes);
      std::memmove(part.data(), &fragment[from], part.size());
      break;
    }
    case Damage::BitFlips:
      flipBits(fragment, fragment.size() / 8, random);
      break;
  }
  return fragment.size();
}

}  // namespace

struct Corrupt : Module {
  Input<FedFragments> fragmentsIn{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> bytesIn{this, "raw", "The bytes that hold them"};
  Output<FedFragments> fragments{this, "fragments", "The same, some with a wrong size"};
  Output<FedBytes> bytes{this, "bytes", "The same, damaged"};
  Parameter<std::uint64_t> seed{this, "seed", 1, "The damage depends only on this and the event's position"};
  Parameter<double> share{this, "share", 0.2, "Of the fragments that are damaged", between(0, 1)};

  void produce(Event& event) const {
    Random random(*seed, event.position());
    const View<const FedBytes> original = event[bytesIn];
    const View<FedBytes> copy = event.make(bytes).resize(original.rows());
    std::ranges::copy(original.byte(), copy.byte().begin());

    for (std::uint32_t i = 0; i < event[fragmentsIn].rows(); ++i) {
      FedFragments::Row fragment = event[fragmentsIn][i];
      const std::size_t size = bytesOf(fragment, copy).size();  // This throws if the fragment lies outside the bytes.
      if (size > 0 && random.uniform() < *share)
        fragment.size = damage(copy.byte().subspan(fragment.offset, size), random);
      event.make(fragments).append(fragment);
    }
  }
};
PIXRECO_MODULE(Corrupt, "Damages raw data at random, for tests");

}  // namespace pixreco::simulation
