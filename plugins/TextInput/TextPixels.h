#pragma once

#include <pixreco/io/TextTable.h>
#include <pixreco/io/detail/PlainRows.h>

#include "PixelTable.h"

namespace pixreco::input {

/// The pixels in a text table.
class TextPixels final : public PixelTable {
 public:
  TextPixels(const PixelFile& file, const PixelFormat& format);

  bool next() override;

  const std::vector<std::string>& columnNames() const override { return table_.columnNames(); }
  std::optional<std::string> ignoredColumnsNote() const override { return table_.ignoredColumnsNote(); }
  std::uint64_t bytesRead() const override { return table_.bytesRead(); }

 private:
  bool readPlainRow();
  bool readAnyRow();
  const detail::PlainNumber* plainNumberOf(Quantity quantity) const;

  std::uint64_t whole(Quantity quantity, std::uint64_t highest) const override;
  long double real(Quantity quantity) const override;

  TextTable table_;
  std::map<Quantity, TextTable::Column> textColumns_;
  std::optional<detail::PlainRows> plainRows_;

  /// Where plainRows_ puts each quantity, or null if the table does not have it.
  struct {
    const detail::PlainNumber *event, *time, *module, *row, *col, *adc;
  } plain_{};
};

}  // namespace pixreco::input
