#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace pixreco {

/// A file that any number of threads may read at once. Every error is a std::runtime_error that names it.
class InputFile {
 public:
  /// Throws if the file cannot be read or is empty.
  explicit InputFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }

  void readInto(std::uint64_t offset, std::span<std::byte> bytes) const;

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
  /// Opens each once, so that a missing one does not show only after hours.
  explicit InputFiles(std::vector<std::filesystem::path> paths);

  std::optional<std::filesystem::path> next();

  /// The share of all bytes, given how many of the latest file's have been read.
  double progress(std::uint64_t bytesOfLatest) const;

 private:
  std::vector<std::filesystem::path> paths_;
  std::vector<std::uint64_t> starts_{0};
  std::size_t given_ = 0;
};

}  // namespace pixreco
