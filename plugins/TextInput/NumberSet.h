#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace pixreco::input {

/// A set of 64-bit numbers that takes about two bytes for each, if they are as close together as event numbers are.
/// A std::set would take 48.
///
/// The numbers are kept sorted, in blocks. A block stores its first number, and then only the gap to each next one.
/// A gap takes one byte for every seven bits, and a byte's highest bit says that another byte follows.
class NumberSet {
 public:
  /// Returns false if the number was there already.
  bool insert(std::uint64_t number);

 private:
  using Gaps = std::vector<std::uint8_t>;

  std::map<std::uint64_t, Gaps> blocks_;  // By their first number.
};

}  // namespace pixreco::input
