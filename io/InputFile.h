#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace pixreco {

/// A file that any number of threads may read at once. Every error is a std::runtime_error that names it.
class InputFile {
 public:
  /// Throws if the file cannot be read or is empty.
  explicit InputFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }

  /// Throws if the file has become too short since it was opened.
  void readInto(std::uint64_t offset, std::span<std::byte> bytes) const;

  /// For system calls that this class does not offer.
  int descriptor() const { return fileno(file_.get()); }

  /// Never allocates more than the file holds. `what` names the values in a message.
  template <class T>
  std::vector<T> read(std::uint64_t offset, std::size_t count, const char* what) const {
    require(offset, count * sizeof(T), what);
    std::vector<T> values(count);
    readInto(offset, std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// Throws unless the file has this many bytes from the offset on.
  void require(std::uint64_t offset, std::uint64_t bytes, const char* what) const;

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void failAt(std::uint64_t offset, std::string_view cause) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t size_ = 0;
};

/// A source's files, one after another.
class InputFiles {
 public:
  /// Opens each file once, so that a missing one shows at the start and not after hours.
  explicit InputFiles(std::vector<std::filesystem::path> paths);

  std::optional<std::filesystem::path> next();

  /// The share of all files' bytes that has been read, given how many were read of the latest file.
  double progress(std::uint64_t bytesOfLatest) const;

 private:
  std::vector<std::filesystem::path> paths_;
  std::vector<std::uint64_t> starts_{0};  // For each file, the bytes of all files before it; and then the total.
  std::size_t given_ = 0;
};

}  // namespace pixreco
