#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

namespace pixreco::detail {

/// A file in the folder for temporary files. It has no name there, so nothing is left even after a kill.
class ScratchFile {
 public:
  ScratchFile();

  void append(std::span<const std::byte> bytes);
  void readInto(std::uint64_t offset, std::span<std::byte> bytes) const;

  /// A path under which this process can open it, for a reader that takes only a path.
  std::string path() const;

 private:
  [[noreturn]] void fail() const;

  std::string folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace pixreco::detail
