#include <string>
#include <vector>

#include "histogram/HistogramDifferences.h"
#include "histogram/HistogramSet.h"
#include "support/Catch.h"

using namespace pixreco;

namespace {

/// A histogram of two axes and a profile, with one entry each.
detail::HistogramSet twoHistograms(double value) {
  HistogramData map =
      detail::emptyHistogram("a.map", "A map", {Axis(2, 0, 1, "x"), Axis::withEdges({1, 2, 4}, "y")}, false);
  map.counts[6] = 1;
  HistogramData profile = detail::emptyHistogram("b", "", {Axis(3, 0, 3)}, true);
  profile.counts[2] = 1;
  profile.moments[2] = detail::Moments::of(detail::Moments::stepsIn(value));
  return {map, profile};
}

}  // namespace

TEST_CASE("Histograms are saved in front of the analysers' state, and read back") {
  const detail::HistogramSet set = twoHistograms(-2.5);
  const std::string state = detail::saveHistograms(set) + "the rest";
  CHECK(detail::loadHistograms(state) == set);
  CHECK(detail::withoutHistograms(state) == "the rest");
  CHECK(detail::loadHistograms("the rest").empty());
  CHECK(detail::withoutHistograms("the rest") == "the rest");
  CHECK(detail::saveHistograms({}).empty());
}

TEST_CASE("Damaged histograms are refused, or still have a count for each cell") {
  const std::string saved = detail::saveHistograms(twoHistograms(1));
  CHECK_FAILS(detail::loadHistograms(saved.substr(0, saved.size() - 1)), "cut short");
  int refusals = 0;
  for (std::size_t byte = 0; byte < saved.size(); ++byte) {
    std::string damaged = saved;
    damaged[byte] ^= 1;
    try {
      for (const HistogramData& histogram : detail::loadHistograms(damaged))
        CHECK(histogram.counts.size() == detail::emptyLike(histogram).counts.size());
    } catch (const std::runtime_error&) {
      ++refusals;
    }
  }
  CHECK(refusals > 50);
}

TEST_CASE("Subtracting histograms undoes adding them") {
  detail::HistogramSet total;
  detail::addHistograms(total, twoHistograms(-2.5));
  detail::addHistograms(total, twoHistograms(1e9));
  CHECK(total[0].count(0, 1) == 2);
  CHECK(total[1].mean(1) == (1e9 - 2.5) / 2);
  detail::subtractHistograms(total, twoHistograms(1e9));
  CHECK(total == twoHistograms(-2.5));

  detail::HistogramSet other = twoHistograms(0);
  other[1].axes[0] = Axis(3, 0, 4);
  CHECK_FAILS(detail::addHistograms(total, other), "'b' comes with two different binnings");
  other.pop_back();
  CHECK_FAILS(detail::addHistograms(total, other), "'b' is there for only some of the events");
}

TEST_CASE("A difference between histograms names the first bin") {
  using Lines = std::vector<std::string>;
  const detail::HistogramSet one = twoHistograms(1);
  CHECK(detail::histogramDifferences(one, "A", one, "B").empty());
  detail::HistogramSet other = twoHistograms(1.5);
  other[0].counts[6] = 3;
  CHECK(detail::histogramDifferences(one, "A", other, "B") ==
        Lines{"histogram a.map: 1 of 16 bins differ; the first, with x from 0 to 0.5 and y from 2 to 4, has 1 and 3 "
              "entries",
              "histogram b: 1 of 5 bins differ; the first, from 1 to 2, has 1 and 1 entries, which add up to 1 and "
              "1.5"});
  CHECK(detail::histogramDifferences({one[0]}, "A", {one[1]}, "B") ==
        Lines{"histogram a.map: only in A", "histogram b: only in B"});
}
