#include "PixelTable.h"

#include <fmt/format.h>

#include <cmath>

#include <pixreco/io/InputFile.h>
#include <pixreco/io/detail/MissingColumns.h>

#include "RecordPixels.h"
#include "TextPixels.h"

namespace pixreco::input {
namespace {

bool isHdf5(const InputFile& file) {
  const std::vector<char> mark = {'\x89', 'H', 'D', 'F'};
  return file.size() >= mark.size() && file.read<char>(0, mark.size(), "its start") == mark;
}

}  // namespace

std::string PixelFile::placeOf(std::uint64_t line) const {
  if (hdf5Table.empty()) return fmt::format("{}:{}", path.string(), line);
  return fmt::format("{}:{}[{}]", path.string(), hdf5Table, line);
}

void PixelFile::failAt(std::uint64_t line, std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}: {}", placeOf(line), cause));
}

std::unique_ptr<PixelTable> PixelTable::open(PixelFile& file, const PixelFormat& format) {
  std::unique_ptr<PixelTable> table;
  try {
    if (isHdf5(InputFile(file.path))) {
      table = std::make_unique<RecordPixels>(file, format);
    } else {
      table = std::make_unique<TextPixels>(file, format);
    }
  } catch (const detail::MissingColumns& error) {
    throw std::runtime_error(fmt::format("{}. {}", error.what(), format.adviceForMissing(error.present)));
  }
  file.hasDetIds = table->has(Quantity::DetId);
  return table;
}

PixelTable::PixelTable(const PixelFile& file, const PixelFormat& format) : format_(format) {
  row_.file = &file;
  row_.module = file.plane.value_or(0);
}

void PixelTable::locateColumns() {
  try {
    columns_ = format_.locate(columnNames());
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}: {}", row_.file->path.string(), error.what()));
  }
}

void PixelTable::readRow(std::uint64_t line) {
  row_.line = line;
  row_.problem = nullptr;
  if (has(Quantity::Event)) row_.event = whole(Quantity::Event, UINT64_MAX);
  if (has(Quantity::Time)) row_.time = real(Quantity::Time);
  try {
    if (has(Quantity::Module)) row_.module = whole(Quantity::Module, UINT64_MAX);
    if (has(Quantity::DetId)) row_.module = whole(Quantity::DetId, UINT64_MAX);
    row_.row = whole(Quantity::Row, UINT16_MAX);
    row_.col = whole(Quantity::Col, UINT16_MAX);
    if (has(Quantity::Adc)) row_.adc = readAdc();
  } catch (const std::runtime_error&) {
    row_.problem = std::current_exception();
  }
}

std::optional<std::uint16_t> PixelTable::scaled(long double charge) const {
  const long double counts = std::round(charge * *format_.chargeScale);
  if (counts < 0 || counts > UINT16_MAX) return std::nullopt;
  return static_cast<std::uint16_t>(counts);
}

std::uint16_t PixelTable::readAdc() const {
  const long double charge = real(Quantity::Adc);
  const auto fail = [&](std::string_view cause) {
    const std::string& name = columnNames()[columns_.at(Quantity::Adc)];
    row_.file->failAt(row_.line, fmt::format("{} is '{}', which {}", name, static_cast<double>(charge), cause));
  };
  if (charge < 0) fail("is negative");
  if (format_.chargeScale) {
    const std::optional<std::uint16_t> counts = scaled(charge);
    if (!counts) fail("is above 65535 when it is scaled; lower source.chargeScale");
    return *counts;
  }
  if (charge > UINT16_MAX) fail("is above 65535; a source.chargeScale below 1 makes it fit");
  if (charge != std::floor(charge)) fail("is not a whole number; --set source.chargeScale=100 counts it in hundredths");
  return whole(Quantity::Adc, UINT16_MAX);
}

}  // namespace pixreco::input
