#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Archive.h>
#include <pixreco/framework/Event.h>

namespace pixreco::monitoring {

struct Binning {
  /// Nothing outside the range.
  std::optional<std::size_t> binOf(double value) const {
    if (!(value >= low && value < high)) return std::nullopt;
    return std::min(static_cast<std::size_t>((value - low) / (high - low) * static_cast<double>(bins)), bins - 1);
  }
  double edge(std::size_t bin) const {
    return low + (high - low) * static_cast<double>(bin) / static_cast<double>(bins);
  }

  std::size_t bins;
  double low, high;
};

/// Counts by index. It grows as it is filled.
struct Counter {
  void add(std::size_t index, std::uint64_t count = 1) {
    if (index >= counts.size()) counts.resize(index + 1);
    counts[index] += count;
  }
  /// What lies outside the range is counted after the last bin.
  void fill(const Binning& axis, double value) { add(axis.binOf(value).value_or(axis.bins)); }
  void fill(const Binning& across, double x, const Binning& up, double y) {
    const auto column = across.binOf(x), row = up.binOf(y);
    if (column && row) add(*row * across.bins + *column);
  }
  std::uint64_t operator[](std::size_t index) const { return index < counts.size() ? counts[index] : 0; }

  void operator+=(const Counter& other) {
    for (std::size_t index = 0; index < other.counts.size(); ++index) add(index, other.counts[index]);
  }
  void serialize(Archive& archive) { archive(counts); }

  std::vector<std::uint64_t> counts;
};

/// The busiest modules of one event.
struct Display {
  static constexpr std::size_t mostModules = 4, mostPixels = 5000;

  struct Pixel {
    std::uint16_t row, column;
    std::int32_t cluster;  ///< negative if it was removed
    std::uint32_t charge;
  };
  struct Module {
    void serialize(Archive& archive) { archive(index, digis, pixels); }

    std::uint32_t index = 0, digis = 0;
    std::vector<Pixel> pixels;
  };

  void serialize(Archive& archive) { archive(position, id, modules); }

  std::uint64_t position = UINT64_MAX;
  EventId id;
  std::vector<Module> modules;
};

struct Histograms {
  static constexpr Binning chargeAxis{100, 0, 200}, sizeAxis{30, 0.5, 30.5};  // in thousands of electrons; pixels
  static constexpr Binning residualAxis{120, -150, 150};                      // in micrometres

  void operator+=(const Histograms& other) {
    events += other.events;
    for (const auto member : counters()) this->*member += other.*member;
    for (const auto& [fed, types] : other.errors) {
      for (const auto& [type, count] : types) errors[fed][type] += count;
    }
    if (other.display.position < display.position) display = other.display;  // the earliest, whatever the order
  }

  void serialize(Archive& archive) {
    archive(events, errors, display);
    for (const auto member : counters()) archive(this->*member);
  }

  static std::array<Counter Histograms::*, 10> counters() {
    using H = Histograms;
    return {&H::digis,    &H::hits, &H::barrelCharge, &H::diskCharge, &H::barrelSize,
            &H::diskSize, &H::rz,   &H::xy,           &H::residualX,  &H::residualY};
  }

  std::uint64_t events = 0;
  Counter digis, hits;  ///< by module
  Counter barrelCharge, diskCharge, barrelSize, diskSize, rz, xy, residualX, residualY;
  std::map<std::uint32_t, std::map<std::uint32_t, std::uint64_t>> errors;  ///< by FED and type
  Display display;
};

/// The detector as the plots frame it.
struct Layout {
  explicit Layout(const Geometry& detector);

  /// A module's corners, in cm.
  std::array<std::array<double, 3>, 4> corners(std::size_t module) const;

  /// Also of a digi that a cut removed, since noise is mostly faint. Nothing if it is no pixel or has no charge.
  std::optional<std::uint16_t> moduleOf(View<const Digis> digis, std::uint32_t row) const;

  Geometry geometry;
  std::unordered_map<std::uint32_t, std::uint16_t> moduleOfDetId;
  Binning z{}, r{}, xy{};
};

}  // namespace pixreco::monitoring
