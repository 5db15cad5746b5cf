#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "../Layout.h"
#include "ChannelFindings.h"
#include "ChipCounts.h"
#include "PixelCounts.h"

namespace pixreco::monitoring {

/// The part of Monitor that counts by chip and by pixel, and writes masks.
class ChannelChecks {
 public:
  /// The owner sets the layout in a condition that it declares before this.
  ChannelChecks(Analyzer* owner, const std::optional<Layout>& layout);

  /// Pixels are counted only on the host. This names the parameter that asks for them, or is null.
  const char* hostOnlyParameter() const;

  void beginJob(const JobInfo& job);

  /// Throws if a digi that would be counted is outside its module.
  void check(View<const Digis> digis) const;

  const ChipCounts& chipCounts() const { return chipCounts_; }
  const PixelCounts& pixelCounts() const { return pixelCounts_; }

  ChannelFindings judge(std::uint64_t events, const JobMasks& masks, const Outliers& modules) const;

  /// Writes the masks, if they are asked for.
  void writeMasks(const ChannelFindings& found, Summary& summary) const;

 private:
  const Geometry& detector() const;
  bool wantsChips() const;
  bool preparePixelCounts();

  const std::optional<Layout>& layout_;
  Parameter<bool> chips_;
  Parameter<bool> pixels_;
  Parameter<std::optional<std::string>> masks_;
  ChipCounts chipCounts_;
  PixelCounts pixelCounts_;
  Condition<bool> pixelCountsArePrepared_;
  const JobInfo* job_ = nullptr;
  std::filesystem::path folder_;
};

}  // namespace pixreco::monitoring
