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
  /// `replaceable`, if that is given. It refuses the path of one of the job's inputs, and a path that something else in
  /// the job writes. So open it in beginJob, even if only to try the path.
  OutputFile(std::filesystem::path path, const JobInfo& job, std::string replaceable = "");

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Goes back to the start, to write over a header.
  void rewind();

  /// For a library that opens the file by name, instead of write(). The library must have written something, and
  /// closed the file, before commit().
  const std::filesystem::path& temporaryPath() const;

  /// Puts all that was written on the disk. Of files that belong together, flush and check all before committing any.
  void flush();

  /// Throws if commit() would refuse, because something else has made the file meanwhile. It changes nothing.
  void checkCommit() const;

  /// Closes the file, and leaves it on the disk under its temporary name.
  void keep();

  /// Gives the file its name. If this is not called, or a write has failed, nothing is left behind. A job that has
  /// failed does not replace a file that takes --force: the new one is then called NAME.unfinished.
  void commit();

  /// For a writer's endJob: commits the file if it is worth keeping. Unless the job is complete, an empty file
  /// NAME.incomplete beside it says so.
  void commit(const Summary& summary);

 private:
  struct Discard {
    std::filesystem::path temporary;
    void operator()(std::FILE* file) const noexcept;
  };

  const std::filesystem::path& temporary() const { return file_.get_deleter().temporary; }
  bool replacesWithoutForce() const;
  bool isTakenByAnother() const;
  bool mustSpareOldFile() const;
  void closeAndRename(const std::filesystem::path& name);
  [[noreturn]] void fail();

  std::filesystem::path path_;
  JobInfo job_;
  std::string replaceable_;
  std::unique_ptr<std::FILE, Discard> file_;
  mutable bool givenToLibrary_ = false;
};

}  // namespace pixreco
