#pragma once

#include <memory>
#include <vector>

#include "PixelTable.h"

namespace pixreco::input {

/// The rows of some files, one file after another. Only the current file is open.
class FileSeries {
 public:
  /// The files must outlive it. `modules` is their number in the geometry.
  FileSeries(std::vector<PixelFile*> files, const PixelFormat& format, std::size_t modules);

  /// Whether there is a current row. At the end of a file, this opens the next that has one.
  bool hasRow() { return isOnRow_ || openFileWithRows(); }
  const PixelRow& row() const { return table_->row(); }

  /// The current row's event. Without a column for that, each file is an event, and they are numbered from 1.
  std::uint64_t event() const { return hasEventColumn_ ? row().event : opened_; }

  /// Moves to the next row. Returns false if the file has ended.
  bool nextInFile() {
    isOnRow_ = table_->next();
    return isOnRow_;
  }

  std::size_t files() const { return files_.size(); }
  bool hasEventColumn() const { return hasEventColumn_; }
  const PixelFormat& format() const { return *format_; }
  std::uint64_t bytesRead() const { return bytesOfEarlierFiles_ + (table_ ? table_->bytesRead() : 0); }

 private:
  bool openFileWithRows();
  void checkModuleIsKnown(const PixelFile& file) const;
  void warnOfColumns(const PixelFile& file) const;

  std::vector<PixelFile*> files_;
  const PixelFormat* format_;
  std::size_t modules_;
  bool hasEventColumn_;

  std::size_t opened_ = 0;
  std::uint64_t bytesOfEarlierFiles_ = 0;
  std::unique_ptr<PixelTable> table_;
  bool isOnRow_ = false;
};

}  // namespace pixreco::input
