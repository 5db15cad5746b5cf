#pragma once

#include "../common/RecordFile.h"
#include "PixelTable.h"

namespace pixreco::input {

/// The pixels in an HDF5 table of records.
class RecordPixels final : public PixelTable {
 public:
  /// Chooses one of the file's tables, and notes its name in `file`.
  RecordPixels(PixelFile& file, const PixelFormat& format);

  bool next() override;

  const std::vector<std::string>& columnNames() const override { return table_.columns; }
  std::optional<std::string> ignoredColumnsNote() const override;
  std::uint64_t bytesRead() const override;

 private:
  std::uint64_t whole(Quantity quantity, std::uint64_t highest) const override;
  long double real(Quantity quantity) const override;
  long double valueOf(Quantity quantity) const;
  [[noreturn]] void failValue(Quantity quantity, std::string_view cause) const;

  std::unique_ptr<RecordFile> records_;
  RecordFile::Table table_;
  std::uint64_t fileBytes_;
  std::map<Quantity, std::size_t> placeInRecord_;

  std::vector<long double> values_;  // Some records, of which the current one is the last that has been given.
  std::uint64_t given_ = 0;
};

}  // namespace pixreco::input
