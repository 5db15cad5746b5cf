#pragma once

#include <zlib.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include <pixreco/io/InputFile.h>

namespace pixreco::detail {

/// The text in a file, which may be gzipped.
class TextFile {
 public:
  explicit TextFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return file_.path(); }

  /// Reads from a place in the text, and returns the number of letters, which is 0 only at the end. Going back in a
  /// gzipped file is slow, since it is then unpacked again from its start.
  std::size_t read(std::uint64_t offset, std::span<char> letters);

  /// How much of the file it took to get to a place in the text. If the file is gzipped, that is known only for the
  /// end of the latest read.
  std::uint64_t bytesUpTo(std::uint64_t offset) const { return gzipped_ ? gzoffset(gzipped_.get()) : offset; }

 private:
  std::size_t unpack(std::uint64_t offset, std::span<char> letters);

  InputFile file_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> gzipped_{nullptr, gzclose};
  int firstFault_ = Z_OK;
};

}  // namespace pixreco::detail
