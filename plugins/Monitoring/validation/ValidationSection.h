#pragma once

#include <string>

#include "ValidationHistograms.h"

namespace pixreco::monitoring {

/// As a member of an analyser, this gives it the optional input `links`, and draws the validation's plots from it.
class ValidationSection {
 public:
  explicit ValidationSection(Analyzer* owner) : links_(owner, optional), histograms_(owner, links_) {}

  bool connected() const { return links_.connected(); }
  /// The links must be connected.
  void fill(const Event& event) const { histograms_.fill(event); }

  /// The sections of the page. There are none unless the links are connected.
  std::string html() const;

 private:
  std::string trackRates() const;
  std::string trackErrors() const;
  std::string vertices() const;
  std::string hits() const;

  LinkInputs links_;
  ValidationHistograms histograms_;
};

}  // namespace pixreco::monitoring
