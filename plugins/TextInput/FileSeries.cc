#include "FileSeries.h"

#include <fmt/format.h>

#include <pixreco/framework/detail/Warning.h>
#include <pixreco/io/detail/MissingColumns.h>

namespace pixreco::input {

FileSeries::FileSeries(std::vector<PixelFile*> files, const PixelFormat& format, std::size_t modules)
    : files_(std::move(files)),
      format_(&format),
      modules_(modules),
      hasEventColumn_(format.grouping() == Quantity::Event) {}

bool FileSeries::openFileWithRows() {
  while (opened_ < files_.size()) {
    PixelFile& file = *files_[opened_];
    bytesOfEarlierFiles_ = bytesRead();
    table_ = PixelTable::open(file, *format_);
    ++opened_;
    checkModuleIsKnown(file);
    warnOfColumns(file);
    if (nextInFile()) return true;
    detail::warnOnce(fmt::format("{}: passing over a table without rows", file.path.string()));
  }
  return false;
}

/// Guessing here could pile the pixels of all planes on one, and nobody would notice.
void FileSeries::checkModuleIsKnown(const PixelFile& file) const {
  const bool hasColumn = table_->namesModules();
  if (hasColumn && file.plane) {
    throw std::runtime_error(
        fmt::format("{}: the file is taken for plane {}, but it has a column for the module. To use that column, write "
                    "null for this file in source.planes. To ignore it, write 'module: null' or 'detId: null' in "
                    "source.columns",
                    file.path.string(), *file.plane));
  }
  if (hasColumn || file.plane || modules_ == 1) return;
  const std::vector<std::string>& columns = table_->columnNames();
  const detail::MissingColumns lack(
      fmt::format("{}: the geometry has {} modules, but the table lacks the column module", file.path.string(),
                  modules_),
      columns);
  throw std::runtime_error(
      fmt::format("{}. Name it, as in {}, or give each file's plane, as in --set 'source.planes=[0]'", lack.what(),
                  format_->names.flagFor({Quantity::Module}, columns)));
}

void FileSeries::warnOfColumns(const PixelFile& file) const {
  const std::optional<std::string> note = table_->ignoredColumnsNote();
  if (!note) return;
  detail::warnOnce(*note);
  // One of the ignored columns may have been meant as the charge.
  if (table_->has(Quantity::Adc) || !format_->names.nameOf(Quantity::Adc)) return;
  detail::warnOnce(fmt::format("{}: there is no column adc, so each pixel has a charge of 1. To name one, use {}",
                               file.path.string(), format_->names.flagFor({Quantity::Adc}, table_->columnNames())));
}

}  // namespace pixreco::input
