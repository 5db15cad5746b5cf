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
  // Seeking makes zlib forget that the file was cut short, so it is done only where it is needed.
  const auto wanted = static_cast<z_off_t>(offset);
  if (gztell(gzipped_.get()) != wanted) gzseek(gzipped_.get(), wanted, SEEK_SET);
  const int count = gzread(gzipped_.get(), letters.data(), letters.size());
  if (count > 0) return count;

  int status = Z_OK;
  gzerror(gzipped_.get(), &status);
  if (status == Z_BUF_ERROR) file_.fail("the gzipped file has been cut short");
  if (status == Z_DATA_ERROR) file_.fail("the gzipped file is damaged");
  if (status != Z_OK) file_.fail("cannot read the gzipped file");
  return 0;
}

}  // namespace pixreco::detail
