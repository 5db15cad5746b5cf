#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "Library.h"

namespace pixreco::hdf5 {

/// A file that is open for reading.
struct ReadableFile {
  std::filesystem::path path;
  std::uint64_t bytes = 0;
  Handle handle = {};
};

/// Memory for a part of a column. It takes a whole chunk as long as all windows together stay within a budget, and
/// otherwise much less. A chunk is then decoded several times, but merge needs little memory for each further input.
class Window {
 public:
  explicit Window(std::uint64_t columnBytes);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  std::vector<std::byte> bytes;
  std::optional<std::uint64_t> start;  ///< in bytes from the start of the column, and a multiple of the size
};

/// Reads a data set through a window. So the memory does not grow with the file, and many small reads
/// cost only one call of the library.
class ColumnReader {
 public:
  /// Checks that the data set is a list of this type. This needs the Lock.
  ColumnReader(const ReadableFile& file, std::string name, ColumnType type);

  const std::string& name() const { return name_; }
  std::uint64_t rows() const { return rows_; }

  /// Fills `target` with the values from row `first` on.
  void read(std::uint64_t first, std::span<std::byte> target);

  template <class T>
  T at(std::uint64_t row) {
    T value{};
    read(row, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

 private:
  void moveWindow(std::uint64_t start);
  void readFromFile(std::uint64_t firstByte, std::span<std::byte> target) const;

  const ReadableFile* file_;
  std::string name_;
  ColumnType type_;
  std::size_t width_ = 0;
  hsize_t rows_ = 0;
  std::unique_ptr<Window> window_;  // from the first read on
};

}  // namespace pixreco::hdf5
