// The three ways in which rows become events.
#pragma once

#include <memory>
#include <span>

#include "FileSeries.h"
#include "PixelBlock.h"

namespace pixreco::input {

class EventBuilder {
 public:
  virtual ~EventBuilder() = default;

  /// Adds the next event to the block. Returns false at the end.
  virtual bool readEvent(PixelBlock& block) = 0;
};

/// An event is the adjacent rows that have one number. The numbers may come in any order.
std::unique_ptr<EventBuilder> adjacentRows(FileSeries& series);

/// An event is the rows that have one number in any of the series. The numbers must rise in each.
std::unique_ptr<EventBuilder> joinedByNumber(std::span<FileSeries> series);

/// An event begins with the earliest pixel that is left in any of the series, and takes those up to `window` later. A
/// row's time may be up to `disorder` before that of an earlier row of its series.
std::unique_ptr<EventBuilder> timeWindows(std::span<FileSeries> series, double window, double disorder);

}  // namespace pixreco::input
