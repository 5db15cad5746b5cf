#pragma once

#include <cstdint>
#include <vector>

#include <pixreco/framework/Archive.h>
#include <pixreco/framework/HistogramData.h>

namespace pixreco::testBeam {

/// A histogram of whole numbers whose range is not known beforehand. Each number below 256 has a cell of its own, and
/// each doubling above that has 128 cells. So it can be drawn with up to 128 equal bins, whatever the range is.
class Spectrum {
 public:
  void add(std::uint32_t value);
  void operator+=(const Spectrum& other);
  void serialize(Archive& archive) { archive(counts_, sum_); }

  std::uint64_t entries() const;
  double mean() const;

  /// A histogram from 0 to a little above all but the highest 1 % of the entries. Its bins are centred on their values.
  HistogramData fitted() const;

 private:
  std::vector<std::uint64_t> counts_;  // Up to the highest cell that has an entry.
  std::uint64_t sum_ = 0;
};

}  // namespace pixreco::testBeam
