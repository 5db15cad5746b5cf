#include "TextFile.h"

#include <algorithm>

namespace pixreco::detail {

TextFile::TextFile(std::filesystem::path path) : file_(std::move(path)) {
  const std::vector<std::uint8_t> gzipMark = {0x1F, 0x8B};
  if (file_.size() < gzipMark.size() || file_.read<std::uint8_t>(0, gzipMark.size(), "its start") != gzipMark) return;
  gzipped_.reset(gzopen(file_.path().c_str(), "rb"));
  if (!gzipped_) file_.fail("cannot open it to unpack it");
}

std::size_t TextFile::read(std::uint64_t offset, std::span<char> letters) {
  if (gzipped_) return unpack(offset, letters);
  if (offset >= file_.size()) return 0;
  const std::size_t count = std::min<std::uint64_t>(letters.size(), file_.size() - offset);
  file_.readInto(offset, std::as_writable_bytes(letters.first(count)));
  return count;
}

std::size_t TextFile::unpack(std::uint64_t offset, std::span<char> letters) {
  gzseek(gzipped_.get(), static_cast<z_off_t>(offset), SEEK_SET);
  const int count = gzread(gzipped_.get(), letters.data(), letters.size());
  // A fault may come with the last good letters, and zlib may have forgotten it by the next call.
  if (firstFault_ == Z_OK) gzerror(gzipped_.get(), &firstFault_);
  if (count > 0) return count;

  if (firstFault_ == Z_BUF_ERROR) file_.fail("the gzipped file has been cut short");
  if (firstFault_ == Z_DATA_ERROR) file_.fail("the gzipped file is damaged");
  if (firstFault_ != Z_OK) file_.fail("cannot read the gzipped file");
  return 0;
}

}  // namespace pixreco::detail
