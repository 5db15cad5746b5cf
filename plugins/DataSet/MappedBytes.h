#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <pixreco/io/InputFile.h>

namespace pixreco {

/// A stretch of a file that is mapped into memory. Picking scattered words out of it is several times cheaper than a
/// system call for each.
class MappedBytes {
 public:
  /// `begin` is a multiple of the page size. If the file system cannot map files, every read fails.
  MappedBytes(const InputFile& file, std::uint64_t begin, std::uint64_t end);
  ~MappedBytes();
  MappedBytes(const MappedBytes&) = delete;
  MappedBytes& operator=(const MappedBytes&) = delete;

  /// Copies bytes from a position in the file. Returns false if they are outside the stretch, or if they cannot be
  /// read because the file has shrunk or the disk has failed.
  bool tryRead(std::uint64_t position, std::span<std::byte> bytes) const;

 private:
  std::uint64_t begin_, end_;
  void* address_;
};

}  // namespace pixreco
