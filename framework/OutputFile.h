#pragma once

#include <cstdio>
#include <memory>
#include <span>

#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Summary.h>

namespace pixreco {

/// A file that is written under a temporary name, and gets its own only when it is whole. Every failure throws.
class OutputFile {
 public:
  /// Creates the folders that lead to it. Without --force it replaces only a file that is empty or begins with
  /// `replaceable`, if that is given. It never replaces one of the job's inputs.
  OutputFile(std::filesystem::path path, const JobInfo& job, std::string replaceable = "");

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Goes back to the start, to write over a header.
  void rewind();

  /// For a library that opens the file by name, instead of write(). It must have closed it before commit().
  const std::filesystem::path& temporaryPath() const { return file_.get_deleter().temporary; }

  /// Puts all that was written on the disk. Of files that belong together, flush all before committing any.
  void flush();

  /// Gives the file its name. If this is not called, or a write has failed, nothing is left behind.
  void commit();

  /// For a writer's endJob: commits the file if it is worth keeping. Unless the job is complete, an empty file
  /// NAME.incomplete beside it says so.
  void commit(const Summary& summary);

 private:
  struct Discard {
    std::filesystem::path temporary;
    void operator()(std::FILE* file) const noexcept;
  };

  bool mayReplace() const;
  [[noreturn]] void fail();

  std::filesystem::path path_;
  bool forced_;
  std::string replaceable_;
  std::unique_ptr<std::FILE, Discard> file_;
};

}  // namespace pixreco
