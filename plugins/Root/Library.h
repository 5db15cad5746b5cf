// What it takes to call ROOT safely.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

class TFile;

namespace pixreco::root {

/// ROOT reports most failures only by printing them. While this lives, this thread's first one is kept instead.
class Complaints {
 public:
  Complaints();
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints();

  const std::string& first() const { return first_; }

 private:
  static void handle(int level, bool abort, const char* place, const char* message);

  Complaints* outer_;
  std::string first_;
};

/// Runs the action, and throws with the path and `what` before the cause if it throws or ROOT complains.
void onFile(const std::filesystem::path& path, const char* what, const std::function<void()>& action);

/// A name by which ROOT finds exactly this file or folder. ROOT takes a file's name for a URL: it cuts it at # or ?,
/// and expands $ and ~. So we open the file ourselves, and give ROOT the name of the descriptor. It is valid while this
/// lives.
class SafeName {
 public:
  explicit SafeName(const std::filesystem::path& path);
  const char* c_str() const { return name_.c_str(); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string name_;
};

/// Creates a ROOT file in place of an OutputFile's temporary one, whatever characters its folder has.
std::unique_ptr<TFile> createFile(const std::filesystem::path& path, int compressionSettings);

/// Lets ROOT compress on this many threads while the result lives. That is a setting of the whole process, so it is
/// left alone if a Python user has switched it on already.
std::shared_ptr<void> allowThreads(unsigned threads);

}  // namespace pixreco::root
