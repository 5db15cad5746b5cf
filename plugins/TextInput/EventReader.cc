#include "EventReader.h"

#include <algorithm>
#include <map>

#include <pixreco/io/InputFile.h>

namespace pixreco::input {

EventReader::EventReader(std::vector<PixelFile> files, PixelFormat format, std::optional<TimeWindow> window,
                         std::size_t modules)
    : files_(std::move(files)), format_(std::move(format)) {
  std::map<std::optional<std::uint16_t>, std::vector<PixelFile*>> filesOfPlanes;
  for (PixelFile& file : files_) {
    bytesInAll_ += InputFile(file.path).size();  // So a missing file shows now, and not after hours.
    filesOfPlanes[file.plane].push_back(&file);
  }
  bool hasAnyRow = false;
  for (const auto& [plane, filesOfPlane] : filesOfPlanes) {
    FileSeries& series = series_.emplace_back(filesOfPlane, format_, modules);
    if (series.hasRow()) hasAnyRow = true;
  }
  if (!hasAnyRow) throw std::runtime_error(files_.back().path.string() + ": the table has no rows");

  if (window) {
    builder_ = timeWindows(series_, window->length, window->disorder);
  } else if (series_.size() > 1) {
    builder_ = joinedByNumber(series_);
  } else {
    builder_ = adjacentRows(series_.front());
  }
}

std::shared_ptr<const PixelBlock::Event> EventReader::next() {
  const auto hasEventLeft = [&] { return block_ && given_ < block_->events().size(); };
  if (!hasEventLeft() && !errorAfterBlock_) readBlock();
  if (!hasEventLeft()) {
    if (errorAfterBlock_) std::rethrow_exception(errorAfterBlock_);
    return nullptr;
  }
  ++given_;
  // The pointer to the event keeps its whole block alive.
  return {block_, &block_->events()[given_ - 1]};
}

void EventReader::readBlock() {
  block_ = std::make_shared<PixelBlock>();
  given_ = 0;
  try {
    while (!block_->isFull() && builder_->readEvent(*block_)) continue;
  } catch (const std::runtime_error&) {
    errorAfterBlock_ = std::current_exception();
  }

  std::uint64_t bytesRead = 0;
  for (const FileSeries& series : series_) bytesRead += series.bytesRead();
  progress_ = static_cast<double>(bytesRead) / static_cast<double>(bytesInAll_);
}

}  // namespace pixreco::input
