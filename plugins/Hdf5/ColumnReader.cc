#include "ColumnReader.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "Layout.h"

namespace pixreco::hdf5 {
namespace {

constexpr std::size_t budgetForWindows = 28 << 20;
constexpr std::size_t smallWindowBytes = 8 << 10;

std::atomic<std::size_t> bytesInWindows = 0;

}  // namespace

Window::Window(std::uint64_t columnBytes) {
  const std::size_t allowed = bytesInWindows < budgetForWindows ? chunkBytes : smallWindowBytes;
  bytes.resize(std::min<std::uint64_t>(columnBytes, allowed));
  bytesInWindows += bytes.size();
}

Window::~Window() { bytesInWindows -= bytes.size(); }

ColumnReader::ColumnReader(const ReadableFile& file, std::string name, ColumnType type)
    : file_(&file), name_(std::move(name)), type_(type) {
  const auto fail = [&](const std::string& cause) { throw std::runtime_error(fmt::format("{}: {}", name_, cause)); };
  const hid_t opened = H5Dopen2(file.handle, name_.c_str(), H5P_DEFAULT);
  if (opened < 0) fail(lastError());
  const Handle dataSet = opened;

  const Handle storedType = H5Dget_type(dataSet);
  if (H5Tequal(storedType, typeOf(type)) <= 0) fail(fmt::format("its type is not {}", nameOf(type)));
  width_ = H5Tget_size(storedType);

  const Handle shape = H5Dget_space(dataSet);
  if (H5Sget_simple_extent_ndims(shape) != 1) fail("it is not a list");
  checked(H5Sget_simple_extent_dims(shape, &rows_, nullptr));
  constexpr std::uint64_t bestDeflateRatio = 1032;
  if (rows_ / bestDeflateRatio > file.bytes / width_)
    fail(fmt::format("it claims {} values, more than the file could hold", rows_));
}

void ColumnReader::read(std::uint64_t first, std::span<std::byte> target) {
  if (first > rows_ || target.size() > (rows_ - first) * width_)
    throw std::runtime_error(fmt::format("{}: {} has only {} values", file_->path.string(), name_, rows_));

  if (!window_) window_ = std::make_unique<Window>(rows_ * width_);
  const std::size_t windowBytes = window_->bytes.size();
  std::uint64_t next = first * width_;
  if (windowBytes < chunkBytes && target.size() > windowBytes) {
    readFromFile(next, target);  // Through a small window, one chunk would be decoded again and again.
    return;
  }
  while (!target.empty()) {
    const std::size_t inWindow = next % windowBytes;
    if (window_->start != next - inWindow) moveWindow(next - inWindow);
    const std::size_t bytes = std::min(target.size(), windowBytes - inWindow);
    std::copy_n(&window_->bytes[inWindow], bytes, target.data());
    target = target.subspan(bytes);
    next += bytes;
  }
}

void ColumnReader::moveWindow(std::uint64_t start) {
  const std::span<std::byte> all = window_->bytes;
  window_->start.reset();  // The window holds nothing of use if the read fails.
  readFromFile(start, all.first(std::min<std::uint64_t>(all.size(), rows_ * width_ - start)));
  window_->start = start;
}

void ColumnReader::readFromFile(std::uint64_t firstByte, std::span<std::byte> target) const {
  const hsize_t first = firstByte / width_;
  const hsize_t count = target.size() / width_;
  onFile(file_->path, name_ + " is damaged", [&] {
    // An open data set takes much memory, and merge may have thousands of columns to read.
    const Handle dataSet = H5Dopen2(file_->handle, name_.c_str(), H5P_DEFAULT);
    const Handle place = H5Dget_space(dataSet);
    checked(H5Sselect_hyperslab(place, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
    checked(H5Dread(dataSet, typeOf(type_), listOf(count), place, H5P_DEFAULT, target.data()));
  });
  if (type_ != ColumnType::Bool) return;
  // A file may hold any byte, but a bool must be 0 or 1.
  for (std::byte& value : target) value = static_cast<std::byte>(value != std::byte{0});
}

}  // namespace pixreco::hdf5
