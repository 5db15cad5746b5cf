#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "EventBuilder.h"

namespace pixreco::input {

/// Gives the events of all of a job's files.
class EventReader {
 public:
  struct TimeWindow {
    double length;
    double disorder;
  };

  /// Files of one plane are read in turn, and so are those without a plane. These series are read side by side.
  /// `modules` is their number in the geometry. Throws if no file has a row.
  EventReader(std::vector<PixelFile> files, PixelFormat format, std::optional<TimeWindow> window, std::size_t modules);
  EventReader(const EventReader&) = delete;
  EventReader& operator=(const EventReader&) = delete;

  /// Null at the end. An error is thrown only after the events before it have been given.
  std::shared_ptr<const PixelBlock::Event> next();

  /// The share of the files' bytes that has been read.
  double progress() const { return progress_; }

 private:
  void readBlock();

  std::vector<PixelFile> files_;
  PixelFormat format_;
  std::vector<FileSeries> series_;
  std::unique_ptr<EventBuilder> builder_;

  std::shared_ptr<PixelBlock> block_;
  std::size_t given_ = 0;  // of the block's events
  std::exception_ptr errorAfterBlock_;

  std::uint64_t bytesInAll_ = 0;
  double progress_ = 0;
};

}  // namespace pixreco::input
