// A histogram of any column of any table, from the configuration alone.
//
// A column's type is known only at run time. So both back ends first convert the columns to doubles, and then fill
// the histogram from those.
#include <optional>
#include <string>
#include <vector>

#include <pixreco/framework/Histogram.h>
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#endif

#include "BinnedColumn.h"

namespace pixreco::monitoring {

#ifdef __CUDACC__
/// Converts one row of a column of Ts. The doubles of all events lie one after the other, as the rows do.
template <class T>
struct ConvertToDouble {
  __device__ void operator()(std::uint32_t event, std::uint32_t row) const {
    const std::uint32_t index = table.begin(event) + row;
    doubles[index] = static_cast<double>(column[index]);
  }

  BatchView<const void> table;
  const T* column;
  double* doubles;
};
#endif

class ColumnHistogram : public Analyzer {
 public:
  Input<AnyTable> table{this, "table", "The table, or the number; each row gives an entry"};
  Parameter<BinnedColumn> x{this, "x", required,
                            "The column and its bins: {column: NAME, bins: N, low: A, high: B} or {column: NAME, "
                            "edges: [...]}"};
  Parameter<std::optional<BinnedColumn>> y{this, "y", std::nullopt, "A second column and its bins, for two dimensions"};
  Parameter<std::optional<std::string>> mean{this, "mean", std::nullopt,
                                             "A column to average in each bin of x, which makes a profile"};

  void beginJob(const JobInfo& /*job*/) override {
    if (*y && *mean) mean.fail("a profile has one axis, so give either y or mean");
    xColumn_ = findColumn(x->column, x);
    if (*mean) secondColumn_ = findColumn(**mean, mean);
    if (!*y) return;
    secondColumn_ = findColumn((*y)->column, y);
    const std::uint64_t bins = std::uint64_t{x->bins.bins()} * (*y)->bins.bins();
    if (bins > Axis::maxBins)
      y.fail("a histogram has at most " + std::to_string(Axis::maxBins) + " bins, not " + std::to_string(bins));
  }

  void analyze(const Event& event) const override {
    const std::vector<double>& xs = toDoubles(event[table], xColumn_, event[xValues_]);
    if (!secondColumn_) {
      const Histogram1D::Filler filler = event[oneAxis_];
      for (const double value : xs) filler.fill(value);
      return;
    }
    const std::vector<double>& seconds = toDoubles(event[table], *secondColumn_, event[secondValues_]);
    if (*y) {
      fillPairs(event[twoAxes_], xs, seconds);
    } else {
      fillPairs(event[profile_], xs, seconds);
    }
  }

#ifdef __CUDACC__
  void analyze(Batch& batch) const {
    const BatchView<const void> rows = batch[table];
    const double* xs = toDoubles(batch, xColumn_);
    if (!secondColumn_) {
      const Histogram1D::Filler filler = batch[oneAxis_];
      forEachRow(batch, rows,
                 [=] __device__(std::uint32_t event, std::uint32_t row) { filler.fill(xs[rows.begin(event) + row]); });
      return;
    }
    const double* seconds = toDoubles(batch, *secondColumn_);
    if (*y) {
      fillPairs(batch, batch[twoAxes_], xs, seconds);
    } else {
      fillPairs(batch, batch[profile_], xs, seconds);
    }
  }

  template <class Filler>
  void fillPairs(Batch& batch, Filler filler, const double* xs, const double* seconds) const {
    const BatchView<const void> rows = batch[table];
    forEachRow(batch, rows, [=] __device__(std::uint32_t event, std::uint32_t row) {
      const std::uint32_t index = rows.begin(event) + row;
      filler.fill(xs[index], seconds[index]);
    });
  }

  const double* toDoubles(Batch& batch, std::size_t column) const {
    const BatchView<const void> rows = batch[table];
    const ColumnInfo& info = table.info().columns[column];
    const std::byte* bytes = rows.extent_.data + std::size_t{info.before} * rows.capacity();
    double* doubles = batch.arena().array<double>(rows.capacity());
    visitType(info.type, [&]<class T>(T) {
      forEachRow(batch, rows, ConvertToDouble<T>{rows, reinterpret_cast<const T*>(bytes), doubles});
    });
    return doubles;
  }
#endif

  void endJob(Summary& summary) override {
    for (const HistogramData& histogram : {oneAxis_.merged(), twoAxes_.merged(), profile_.merged()}) {
      if (histogram.axes.empty()) continue;
      summary.add("entries", static_cast<double>(histogram.entries()));
      summary.add("entries outside the range", static_cast<double>(histogram.entriesOutside()));
      if (histogram.refused > 0) summary.add("values left out of the mean", static_cast<double>(histogram.refused));
    }
  }

 private:
  /// The parameter that names the column takes the blame if there is none.
  template <class T>
  std::size_t findColumn(const std::string& name, const Parameter<T>& parameter) const {
    const std::optional<std::size_t> index = columnNamed(table.info(), name);
    if (!index) parameter.fail(noSuchColumn(table.info(), name));
    return *index;
  }

  Axis xAxisIf(bool wanted) const { return wanted ? x->axisFor(table.info().columns[xColumn_]) : Axis(); }
  Axis yAxis() const { return *y ? (*y)->axisFor(table.info().columns[*secondColumn_]) : Axis(); }

  static const std::vector<double>& toDoubles(const AnyTable& rows, std::size_t column, std::vector<double>& doubles) {
    rows.visit(column, [&](auto values) { doubles.assign(values.begin(), values.end()); });
    return doubles;
  }

  template <class Filler>
  static void fillPairs(Filler filler, const std::vector<double>& xs, const std::vector<double>& seconds) {
    for (std::size_t row = 0; row < xs.size(); ++row) filler.fill(xs[row], seconds[row]);
  }

  std::size_t xColumn_ = 0;
  std::optional<std::size_t> secondColumn_;  // that of y or of the mean
  Scratch<std::vector<double>> xValues_{this};
  Scratch<std::vector<double>> secondValues_{this};

  // Only one of these gets bins. It has no name of its own, so it is stored under the module's label.
  Histogram1D oneAxis_{this, "", "", [this](const Conditions&) { return xAxisIf(!secondColumn_); }};
  Histogram2D twoAxes_{this, "", "", [this](const Conditions&) { return xAxisIf(y->has_value()); },
                       [this](const Conditions&) { return yAxis(); }};
  Profile profile_{this, "", "", [this](const Conditions&) { return xAxisIf(mean->has_value()); }};
};
PIXRECO_MODULE(ColumnHistogram, "Fills a histogram or a profile from the columns of any table");

}  // namespace pixreco::monitoring
