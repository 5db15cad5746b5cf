#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/Module.h>
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#endif

namespace pixreco {
namespace {

/// Where a table's columns are, in a form that a kernel can take.
template <class T>
struct RowHasher {
  static constexpr std::size_t columns = std::size(T::columns);

  RowHasher() {
    for (std::size_t i = 0; i < columns; ++i) {
      before[i] = T::columns[i].before;
      width[i] = T::columns[i].width;
    }
  }

  /// It depends on the row's number too, so the sum over the rows, in any order, is a hash of the table.
  PIXRECO_INLINE std::uint64_t operator()(View<const T> table, std::uint32_t row) const {
    std::uint64_t hash = row + 1;
    for (std::size_t i = 0; i < columns; ++i) {
      const std::byte* column = table.extent_.column(before[i], width[i]);
      std::uint64_t value = 0;
      for (std::uint32_t byte = 0; byte < width[i]; ++byte)
        value = value << 8 | static_cast<std::uint8_t>(column[std::size_t{row} * width[i] + byte]);
      hash = (hash ^ value) * 0x9E37'79B9'7F4A'7C15;
      hash ^= hash >> 32;
    }
    return hash;
  }

  std::uint32_t before[columns], width[columns];
};

#ifdef __CUDACC__
template <class T>
void addHashes(Batch& batch, BatchView<const T> table, BatchView<Scalar<std::uint64_t>> sums) {
  constexpr std::uint32_t lanes = 2048;  // an event; each adds up its own rows first, to spare atomic additions
  const BatchView<Scalar<bool>> over({nullptr, nullptr, lanes * batch.events(), batch.events(), lanes});
  forEachRow(batch, over, [=, hash = RowHasher<T>()] __device__(std::uint32_t event, std::uint32_t lane) {
    unsigned long long sum = 0;
    for (std::uint32_t row = lane; row < table[event].rows(); row += lanes) sum += hash(table[event], row);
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
  Output<std::uint64_t> checksum{this, "checksum", "Of every bit of those tables"};

  void produce(Event& event) const {
    std::uint64_t sum = 0;
    const auto add = [&]<class T>(View<const T> table) {
      const RowHasher<T> hash;
      for (std::uint32_t row = 0; row < table.rows(); ++row) sum += hash(table, row);
    };
    add(event[digis]);
    add(event[clusters]);
    add(event[errors]);
    add(event[hits]);
    event.put(checksum, sum);
  }

#ifdef __CUDACC__
  void produce(Batch& batch) const {
    const auto sums = batch.makePerEvent(checksum);
    forEachEvent(batch, [=] __device__(std::uint32_t event) { sums[event].value(0) = 0; });
    addHashes(batch, batch[digis], sums);
    addHashes(batch, batch[clusters], sums);
    addHashes(batch, batch[errors], sums);
    addHashes(batch, batch[hits], sums);
  }
#endif
};
PIXRECO_MODULE(Checksum, "Hashes an event's results where they are, so that they need not be copied to be compared");

}  // namespace pixreco
