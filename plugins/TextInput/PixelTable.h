#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "PixelFormat.h"

namespace pixreco::input {

/// One of the job's files. It outlives its table, since messages about its pixels may come later.
struct PixelFile {
  /// Names a line of a text table, or a record of an HDF5 table.
  std::string placeOf(std::uint64_t line) const;
  [[noreturn]] void failAt(std::uint64_t line, std::string_view cause) const;

  std::filesystem::path path;
  /// The module of all its pixels, unless it has a column for that.
  std::optional<std::uint16_t> plane;

  // These are known once it has been opened.
  std::string hdf5Table = {};
  bool hasDetIds = false;
};

/// A row of a table of pixels, with the numbers that the file has.
struct PixelRow {
  long double time = 0;
  std::uint64_t event = 0;
  std::uint64_t module = 0;  ///< an index or a detector id
  std::uint64_t line = 0;
  const PixelFile* file = nullptr;
  std::exception_ptr problem;  ///< A bad value fails only its own event, so it is kept until that is processed.
  std::uint16_t row = 0, col = 0;
  std::uint16_t adc = 1;
};

/// Gives the rows of a file in turn. TextPixels and RecordPixels get the values out of their kinds of file.
class PixelTable {
 public:
  /// Tells the kind of the file by its first bytes.
  static std::unique_ptr<PixelTable> open(PixelFile& file, const PixelFormat& format);

  PixelTable(const PixelTable&) = delete;
  PixelTable& operator=(const PixelTable&) = delete;
  virtual ~PixelTable() = default;

  /// Moves to the next row. Returns false at the end. Throws if it cannot be told which event the row is in.
  virtual bool next() = 0;
  const PixelRow& row() const { return row_; }

  bool has(Quantity quantity) const { return columns_.contains(quantity); }
  bool namesModules() const { return has(Quantity::Module) || has(Quantity::DetId); }
  virtual const std::vector<std::string>& columnNames() const = 0;
  /// Says which columns are not read, if there are any.
  virtual std::optional<std::string> ignoredColumnsNote() const = 0;
  virtual std::uint64_t bytesRead() const = 0;

 protected:
  PixelTable(const PixelFile& file, const PixelFormat& format);

  /// Finds the quantities among columnNames().
  void locateColumns();
  /// Fills the row from whole() and real().
  void readRow(std::uint64_t line);
  /// A charge times the scale, rounded. Nothing if that does not fit an ADC count.
  std::optional<std::uint16_t> scaled(long double charge) const;

  /// The current row's values. They throw if there is no such number.
  virtual std::uint64_t whole(Quantity quantity, std::uint64_t highest) const = 0;
  virtual long double real(Quantity quantity) const = 0;

  const PixelFormat& format_;
  std::map<Quantity, std::size_t> columns_;
  PixelRow row_;

 private:
  std::uint16_t readAdc() const;
};

}  // namespace pixreco::input
