#pragma once

#include <cstdio>
#include <memory>
#include <span>

#include <pixreco/framework/JobInfo.h>

namespace pixreco {

/// A file that is written under a temporary name, and gets its own only when it is complete. Every failure throws.
class OutputFile {
 public:
  enum class Existing { KeepUnlessForced, Replace };

  /// Creates the folders that lead to it. Refuses to replace one of the job's inputs.
  OutputFile(std::filesystem::path path, const JobInfo& job, Existing existing = Existing::KeepUnlessForced);

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  /// Gives the file its name. If this is not called, or a write has failed, nothing is left behind.
  void commit();

 private:
  struct Discard {
    std::filesystem::path temporary;
    void operator()(std::FILE* file) const noexcept;
  };

  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Discard> file_;
};

}  // namespace pixreco
