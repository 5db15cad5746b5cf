#include <pixreco/framework/Module.h>
#ifdef __CUDACC__
#include <pixreco/DataFormats/algorithm/Atomic.h>
#include <pixreco/framework/Kernels.cuh>
#endif

#include "ColumnRanges.h"

namespace pixreco::filters {

#ifdef __CUDACC__
/// Clears the flag of a row whose value, in a column of Ts, is outside the range.
template <class T>
struct ClearIfOutside {
  __device__ void operator()(std::uint32_t event, std::uint32_t row) const {
    const std::uint32_t index = table.begin(event) + row;
    if (!range.has(column[index])) isWithin[index] = 0;
  }

  BatchView<const void> table;
  const T* column;
  Range range;
  std::uint8_t* isWithin;
};
#endif

class RowFilter : public Filter {
 public:
  Input<AnyTable> table{this, "table", "The table whose rows are counted; a number is one row with the column `value`"};
  Parameter<ColumnRanges> where{this, "where", ColumnRanges(),
                                "Count only the rows within these ranges, as in {pt: {min: 2}, eta: [-2.4, 2.4]}"};
  Parameter<std::optional<std::uint32_t>> minRows{
      this, "minRows", std::nullopt,
      "The fewest such rows with which an event passes; by default 1, or 0 with maxRows"};
  Parameter<std::optional<std::uint32_t>> maxRows{this, "maxRows", std::nullopt, "The most such rows"};

  void beginJob(const JobInfo& /*job*/) override {
    most_ = maxRows->value_or(UINT32_MAX);
    fewest_ = minRows->value_or(maxRows->has_value() ? 0 : 1);
    if (fewest_ > most_) maxRows.fail("it is below minRows, so no event could pass");
    for (const ColumnRange& entry : where->all)
      columns_.push_back(findColumn(table.info(), settingOf(where).at(entry.column)));

    // If this module is kept on the host, a GPU job copies only these columns. An empty list would stand for all.
    std::vector<std::uint32_t>& needed = declarationsOf(*this).inputs.front()->columns;
    needed = columns_;
    if (needed.empty()) needed.push_back(0);
  }

  void produce(Event& event) const {
    const AnyTable rows = event[table];
    std::vector<std::uint8_t>& isWithin = event[isWithin_];
    isWithin.assign(rows.rows(), 1);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Range range = where->all[i].range;
      rows.visit(columns_[i], [&](auto values) {
        for (std::size_t row = 0; row < values.size(); ++row) {
          if (!range.has(values[row])) isWithin[row] = 0;
        }
      });
    }
    const auto count = static_cast<std::uint32_t>(std::ranges::count(isWithin, 1));
    event.put(accept, fewest_ <= count && count <= most_);
  }

#ifdef __CUDACC__
  void produce(Batch& batch) const {
    const BatchView<const void> rows = batch[table];
    const std::uint8_t* isWithin = flagRows(batch);
    auto* counts = batch.arena().array<std::uint32_t>(batch.events());
    gpu::fillAsync(counts, 0, batch.events() * sizeof(std::uint32_t), batch.stream());
    forEachRow(batch, rows, [=] __device__(std::uint32_t event, std::uint32_t row) {
      if (isWithin[rows.begin(event) + row] != 0) atomic::add(counts[event], 1);
    });

    const BatchView<Scalar<bool>> decisions = batch.makePerEvent(accept);
    const std::uint32_t fewest = fewest_;
    const std::uint32_t most = most_;
    forEachEvent(batch, [=] __device__(std::uint32_t event) {
      decisions[event].value(0) = fewest <= counts[event] && counts[event] <= most;
    });
  }

  /// Gives a flag for each row of the batch.
  const std::uint8_t* flagRows(Batch& batch) const {
    const BatchView<const void> rows = batch[table];
    auto* isWithin = batch.arena().array<std::uint8_t>(rows.capacity());
    gpu::fillAsync(isWithin, 1, rows.capacity(), batch.stream());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const ColumnInfo& info = table.info().columns[columns_[i]];
      const std::byte* bytes = rows.extent_.data + std::size_t{info.before} * rows.capacity();
      const Range range = where->all[i].range;
      visitType(info.type, [&]<class T>(T) {
        forEachRow(batch, rows, ClearIfOutside<T>{rows, reinterpret_cast<const T*>(bytes), range, isWithin});
      });
    }
    return isWithin;
  }
#endif

 private:
  Scratch<std::vector<std::uint8_t>> isWithin_{this};
  std::vector<std::uint32_t> columns_;  // There is one for each range.
  std::uint32_t fewest_ = 0;
  std::uint32_t most_ = 0;
};
PIXRECO_MODULE(RowFilter, "Passes the events in which enough rows of a table are within given ranges");

}  // namespace pixreco::filters
