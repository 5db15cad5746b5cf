// Fills every kind of histogram in jobs of several shapes, and checks the contents against plain loops.
#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include <pixreco/framework/Histogram.h>
#include <pixreco/framework/NumberedSource.h>
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#endif

#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

PIXRECO_TABLE(Samples, (double, x, "", ""), (double, value, "", ""), (std::uint32_t, index, "", ""));

constexpr std::uint64_t sampleEvents = 40;
constexpr std::uint32_t sampleCounters = 5;

/// Many x lie on an edge or outside the range. The values are large enough to carry into every word of the sums.
std::vector<Samples::Row> samplesOf(std::uint64_t event) {
  std::mt19937_64 random(event);
  std::vector<Samples::Row> rows(event % 5 * 150);
  for (Samples::Row& row : rows) {
    row.x = static_cast<double>(random() % 480) / 4 - 10;
    row.value = static_cast<double>(random() % 4'000'000'000'000) / 1000 - 2.1e9;
    row.index = random() % (sampleCounters + 2);
    if (random() % 50 == 0) row.x = NAN;
    if (random() % 50 == 0) row.value = NAN;
    if (random() % 50 == 0) row.value = 3e9;
  }
  return rows;
}

struct SampleSource : NumberedSource {
  Output<Samples> samples{this, "samples", ""};
  std::uint64_t last = 0;

  std::optional<SourceEvent> next() override {
    if (last == sampleEvents) return std::nullopt;
    ++last;
    return SourceEvent{idOf(last), 1000};
  }
  void produce(Event& event) const {
    for (const Samples::Row& row : samplesOf(event.id().event)) event.make(samples).append(row);
  }
};
PIXRECO_MODULE(SampleSource, "");

struct OddSamples : Filter {
  void produce(Event& event) const { event.put(accept, event.id().event % 2 == 1); }
};
PIXRECO_MODULE(OddSamples, "");

/// What the last job's SampleHistograms had at its end.
std::map<std::string, HistogramData> lastHistograms;

struct SampleFillers {
  PIXRECO_INLINE void fill(const Samples::Row& row) const {
    even.fill(row.x);
    uneven.fill(row.x);
    plane.fill(row.x, row.index);
    profile.fill(row.x, row.value);
    counters.add(row.index);
    amounts.add(row.index, 3'000'000'000);
  }

  Histogram1D::Filler even, uneven;
  Histogram2D::Filler plane;
  Profile::Filler profile;
  Counters::Filler counters, amounts;
};

struct SampleHistograms : Analyzer {
  Input<Samples> samples{this, "samples", ""};
  Parameter<std::uint32_t> bins{this, "bins", 100, ""};
  Histogram1D even{this, "even", "", [this](const Conditions&) { return Axis(*bins, 0, 100); }};
  Histogram1D uneven{this, "uneven", "", Axis::withEdges({0, 0.25, 1, 29, 100})};
  Histogram2D plane{this, "plane", "", Axis(7, 0, 70), Axis(3, 1, 4)};
  Profile profile{this, "profile", "", Axis(4, 0, 100)};
  Counters counters{this, "counters", "", sampleCounters};
  Counters amounts{this, "amounts", "", [](const Conditions&) { return sampleCounters; }};
  Histogram1D unwanted{this, "unwanted", "", Axis()};

  template <class Events>
  SampleFillers fillersFor(const Events& events) const {
    return {events[even], events[uneven], events[plane], events[profile], events[counters], events[amounts]};
  }

  void analyze(const Event& event) const override {
    const SampleFillers fillers = fillersFor(event);
    for (std::uint32_t row = 0; row < event[samples].rows(); ++row) fillers.fill(event[samples][row]);
  }

#ifdef __CUDACC__
  void analyze(Batch& batch) const {
    const SampleFillers fillers = fillersFor(batch);
    const auto rows = batch[samples];
    forEachRow(batch, rows, [=] __device__(std::uint32_t event, std::uint32_t row) { fillers.fill(rows[event][row]); });
  }
#endif

  void endJob(Summary& /*summary*/) override {
    lastHistograms.clear();
    for (const HistogramData& data : {even.merged(), uneven.merged(), plane.merged(), profile.merged(),
                                      counters.merged(), amounts.merged(), unwanted.merged()})
      lastHistograms[data.name] = data;
  }
};
PIXRECO_MODULE(SampleHistograms, "");

std::map<std::string, HistogramData> fillSamples(const std::string& backend,
                                                 const std::vector<std::string>& changes = {}) {
  const std::string job = R"(
source: {type: SampleSource}
modules:
  odd: {type: OddSamples}
  histograms: {type: SampleHistograms, samples: source}
)";
  const JobResult result = runJob(job, backend, changes);
  REQUIRE(result.error == "");
  return lastHistograms;
}

/// The samples of events 1, 1 + step, and so on.
std::vector<Samples::Row> allSamples(std::uint64_t step = 1) {
  std::vector<Samples::Row> all;
  for (std::uint64_t event = 1; event <= sampleEvents; event += step)
    std::ranges::copy(samplesOf(event), std::back_inserter(all));
  return all;
}

std::size_t plainCellOf(const std::vector<double>& edges, double x) {
  if (std::isnan(x)) return edges.size();
  return std::ranges::count_if(edges, [&](double edge) { return edge <= x; });
}

std::vector<std::uint64_t> plainCounts(const std::vector<double>& edges, const std::vector<Samples::Row>& rows) {
  std::vector<std::uint64_t> counts(edges.size() + 1);
  for (const Samples::Row& row : rows) ++counts[plainCellOf(edges, row.x)];
  return counts;
}

}  // namespace

BACKEND_TEST("Histograms and counters hold what a plain loop counts") {
  const std::vector<Samples::Row> rows = allSamples();
  const auto filled = fillSamples(backend);

  std::vector<double> wholeNumbers;
  for (int edge = 0; edge <= 100; ++edge) wholeNumbers.push_back(edge);
  CHECK(filled.at("even").counts == plainCounts(wholeNumbers, rows));
  CHECK(filled.at("even").entries() == rows.size());
  CHECK(filled.at("uneven").counts == plainCounts({0, 0.25, 1, 29, 100}, rows));

  std::vector<std::uint64_t> plane(9 * 5), counters(sampleCounters + 2), amounts(sampleCounters + 2);
  for (const Samples::Row& row : rows) {
    ++plane[plainCellOf({0, 10, 20, 30, 40, 50, 60, 70}, row.x) * 5 + plainCellOf({1, 2, 3, 4}, row.index)];
    const std::uint32_t cell = std::min(row.index, sampleCounters) + 1;
    ++counters[cell];
    amounts[cell] += 3'000'000'000;
  }
  CHECK(filled.at("plane").counts == plane);
  CHECK(filled.at("counters").counts == counters);
  CHECK(filled.at("amounts").counts == amounts);
  CHECK(filled.at("unwanted").axes.empty());
}

BACKEND_TEST("A profile has the mean and the spread of its values") {
  const HistogramData profile = fillSamples(backend).at("profile");
  std::vector<std::vector<double>> cells(6);
  std::uint64_t refused = 0;
  for (const Samples::Row& row : allSamples()) {
    if (std::abs(row.value) < 2.2e9) {
      cells[plainCellOf({0, 25, 50, 75, 100}, row.x)].push_back(row.value);
    } else {
      ++refused;
    }
  }
  CHECK(profile.refused == refused);
  for (std::uint32_t bin = 0; bin < 4; ++bin) {
    const std::vector<double>& values = cells[bin + 1];
    long double sum = 0, squares = 0;
    for (const double value : values) sum += value;
    const long double mean = sum / values.size();
    for (const double value : values) squares += (value - mean) * (value - mean);
    CHECK(profile.count(bin) == values.size());
    CHECK(std::abs(profile.mean(bin) - mean) < 1e-6);
    CHECK(std::abs(profile.standardDeviation(bin) - std::sqrt(squares / values.size())) < 1e-5);
  }
}

BACKEND_TEST("Histograms are the same to the bit for any threads, streams and batches") {
  const auto onOneThread = fillSamples("cpu", {"options.threads=1", "options.streams=1"});
  for (const auto& [threads, streams, batch] : {std::tuple(1, 3, 4), {4, 4, 1}, {2, 2, 300}}) {
    const auto filled =
        fillSamples(backend, {"options.threads=" + std::to_string(threads),
                              "options.streams=" + std::to_string(streams), "options.batch=" + std::to_string(batch)});
    CHECK(filled == onOneThread);
  }
}

BACKEND_TEST("A histogram takes its bins from a parameter, and only the events that pass") {
  const auto filled = fillSamples(backend, {"histograms.bins=4", "histograms.when=odd"});
  CHECK(filled.at("even").counts == plainCounts({0, 25, 50, 75, 100}, allSamples(2)));
}

TEST_CASE("A value next to an edge that is no round number lands on the right side of it") {
  const Axis axis(997, -0.3, 0.71);
  const std::vector<double> edges = axis.edges();
  const detail::AxisView view{edges.data(), axis.low(), axis.high(), 997 / (axis.high() - axis.low()), axis.bins()};
  for (std::uint32_t edge = 0; edge <= axis.bins(); ++edge) {
    REQUIRE(view.cellOf(edges[edge]) == edge + 1);
    REQUIRE(view.cellOf(std::nextafter(edges[edge], -1)) == edge);
  }
}

TEST_CASE("Bins that make no sense stop the job before its first event") {
  CHECK_FAILS(fillSamples("cpu", {"histograms.bins=0"}), "the histogram 'even': an axis has from 1 to 4000000 bins");
  CHECK_FAILS(Axis(4'000'001, 0, 1), "not 4000001");
  CHECK_FAILS(Axis(10, 1, 1), "the range from 1 to 1 is empty");
  CHECK_FAILS(Axis(10, 0, INFINITY), "cannot be divided into bins");
  CHECK_FAILS(Axis(1000, 1e16, 1e16 + 4), "must rise");
  CHECK_FAILS(Axis::withEdges({1, 3, 2}), "3 is followed by 2");
  CHECK_FAILS(Axis::withEdges({1}), "at least two edges");
}
