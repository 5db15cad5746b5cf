#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pixreco {

/// The bins along one direction of a histogram. A bin holds the values from its lower edge up to, but without, its
/// upper edge.
class Axis {
 public:
  /// The most bins that an axis, or a whole histogram, may have.
  static constexpr std::uint32_t maxBins = 4'000'000;

  /// An axis without bins. A histogram that has one is left out of the job.
  Axis() = default;
  /// Bins of equal width. Throws std::invalid_argument if there are none or too many, or if the range is empty.
  Axis(std::uint32_t bins, double low, double high, std::string title = {});
  /// Bins between the given edges. Throws std::invalid_argument unless they rise.
  static Axis withEdges(std::vector<double> edges, std::string title = {});

  std::uint32_t bins() const { return bins_; }
  double low() const { return low_; }
  double high() const { return high_; }
  const std::string& title() const { return title_; }
  bool isUniform() const { return givenEdges_.empty(); }

  /// The lower edge of a bin. edge(bins()) is high().
  double edge(std::uint32_t bin) const;
  std::vector<double> edges() const;

  bool operator==(const Axis&) const = default;

 private:
  void checkEdges() const;

  std::uint32_t bins_ = 0;
  double low_ = 0;
  double high_ = 0;
  std::vector<double> givenEdges_;
  std::string title_;
};

}  // namespace pixreco
