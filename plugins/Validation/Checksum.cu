#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/Vertices.h>
#include <pixreco/framework/Module.h>
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#endif

namespace pixreco {
namespace {

/// Hashes one row of a table. It has its own copy of the columns' places, since a kernel cannot read T::columns.
///
/// A row's hash depends on the row's number too. So the sum over all rows, taken in any order, is a hash of the table.
template <class T>
class RowHasher {
 public:
  RowHasher() {
    for (std::size_t i = 0; i < columns; ++i) {
      before_[i] = T::columns[i].before;
      width_[i] = T::columns[i].width;
    }
  }

  PIXRECO_INLINE std::uint64_t operator()(View<const T> table, std::uint32_t row) const {
    constexpr std::uint64_t multiplier = 0x9E37'79B9'7F4A'7C15;  // 2^64 over the golden ratio, which mixes bits well
    std::uint64_t hash = row + 1;
    for (std::size_t column = 0; column < columns; ++column) {
      hash = (hash ^ bitsOf(table, column, row)) * multiplier;
      hash ^= hash >> 32;
    }
    return hash;
  }

 private:
  static constexpr std::size_t columns = std::size(T::columns);

  /// The bytes of one value as a number, whatever the column's type.
  PIXRECO_INLINE std::uint64_t bitsOf(View<const T> table, std::size_t column, std::uint32_t row) const {
    const std::uint32_t width = width_[column];
    const std::byte* value = table.extent_.column(before_[column], width) + std::size_t{row} * width;
    std::uint64_t bits = 0;
    for (std::uint32_t byte = 0; byte < width; ++byte) bits = bits << 8 | static_cast<std::uint8_t>(value[byte]);
    return bits;
  }

  std::uint32_t before_[columns];
  std::uint32_t width_[columns];
};

template <class T>
std::uint64_t hashOf(View<const T> table) {
  const RowHasher<T> hash;
  std::uint64_t sum = 0;
  for (std::uint32_t row = 0; row < table.rows(); ++row) sum += hash(table, row);
  return sum;
}

#ifdef __CUDACC__
/// Adds the hash of each event's table to that event's sum.
///
/// An event has a fixed number of threads, and thread t takes the rows t, t + threads, t + 2 threads and so on. Each
/// adds up its own rows first, so that there are few atomic additions.
template <class T>
void addHashes(Batch& batch, BatchView<const T> table, BatchView<Scalar<std::uint64_t>> sums) {
  constexpr std::uint32_t threads = 2048;
  // This view has no data. It only gives forEachRow a "row" for each thread.
  const BatchView<Scalar<bool>> eachThread({nullptr, nullptr, threads * batch.events(), batch.events(), threads});
  const RowHasher<T> hash;
  forEachRow(batch, eachThread, [=] __device__(std::uint32_t event, std::uint32_t thread) {
    const View<const T> rows = table[event];
    unsigned long long sum = 0;
    for (std::uint32_t row = thread; row < rows.rows(); row += threads) sum += hash(rows, row);
    atomicAdd(reinterpret_cast<unsigned long long*>(&sums[event].value(0)), sum);
  });
}
#endif

}  // namespace

struct Checksum : Module {
  Input<Digis> digis{this, "clusters", "The digis"};
  Input<Clusters> clusters{this, "clusters", "The clusters"};
  Input<FedErrors> errors{this, "clusters", "The errors"};
  Input<Hits> hits{this, "hits", "The hits"};
  Input<Tracks> tracks{this, "tracks", "The tracks", optional};
  Input<TrackHits> trackHits{this, "trackHits", "Their hits", optional};
  Input<Vertices> vertices{this, "vertices", "The vertices", optional};
  Output<std::uint64_t> checksum{this, "checksum", "Of every bit of those tables"};

  void produce(Event& event) const {
    const std::uint64_t upToHits =
        hashOf(event[digis]) + hashOf(event[clusters]) + hashOf(event[errors]) + hashOf(event[hits]);
    const std::uint64_t ofTracking = hashOf(event[tracks]) + hashOf(event[trackHits]) + hashOf(event[vertices]);
    event.put(checksum, upToHits + ofTracking);
  }

#ifdef __CUDACC__
  void produce(Batch& batch) const {
    const auto sums = batch.makePerEvent(checksum);
    forEachEvent(batch, [=] __device__(std::uint32_t event) { sums[event].value(0) = 0; });
    addHashes(batch, batch[digis], sums);
    addHashes(batch, batch[clusters], sums);
    addHashes(batch, batch[errors], sums);
    addHashes(batch, batch[hits], sums);
    if (tracks.connected()) addHashes(batch, batch[tracks], sums);
    if (trackHits.connected()) addHashes(batch, batch[trackHits], sums);
    if (vertices.connected()) addHashes(batch, batch[vertices], sums);
  }
#endif
};
PIXRECO_MODULE(Checksum, "Hashes an event's results where they are, so that they need not be copied to be compared");

}  // namespace pixreco
