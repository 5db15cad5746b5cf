// A truth.bin is a header, and then the events of the raw.bin beside it:
//
//     | TruthHeader | TruthEventHeader | collisions | particles | crossings | TruthEventHeader | ...
//
// A table is its columns, one after another, in the order of their declaration.
#pragma once

#include <array>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/DataFormats/Truth.h>
#include <pixreco/conditions/BeamSpot.h>

namespace pixreco {

struct TruthHeader {
  /// The last letter is the version of the layout.
  static constexpr std::array<char, 8> usualMark = {'P', 'X', 'T', 'R', 'U', 'T', 'H', '1'};

  std::array<char, 8> mark = usualMark;
  BeamSpot beamSpot;  ///< The positions count from this.
};
static_assert(sizeof(TruthHeader) == 20);

struct TruthEventHeader {
  std::uint64_t tableBytes() const {
    return collisions * Collisions::info.rowBytes() + particles * Particles::info.rowBytes() +
           crossings * Crossings::info.rowBytes();
  }

  std::uint32_t fingerprint;
  std::uint32_t collisions, particles, crossings;  ///< The rows of each table.
};
static_assert(sizeof(TruthEventHeader) == 16);

/// Calls `use` with the bytes of each column in turn.
template <class T, class Use>
void forEachColumn(View<T> table, Use use) {
  for (const ColumnInfo& column : T::columns)
    use(std::span(table.extent_.column(column.before, column.width), std::size_t{table.rows()} * column.width));
}

/// A number that ties an event's truth to its raw data. Two events hardly ever have FEDs of the same sizes.
inline std::uint32_t fingerprintOf(View<const FedFragments> fragments) {
  std::uint32_t sum = 0;
  for (std::uint32_t row = 0; row < fragments.rows(); ++row)
    sum += fragments.fed(row) * fragments.fed(row) * fragments.size(row);
  return sum;
}

}  // namespace pixreco
