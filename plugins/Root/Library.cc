#include "Library.h"

#include <TDirectory.h>
#include <TError.h>
#include <TFile.h>
#include <TROOT.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <system_error>

namespace pixreco::root {
namespace {

ErrorHandlerFunc_t usualHandler = nullptr;
thread_local Complaints* innermostComplaints = nullptr;

struct ImplicitThreads {
  explicit ImplicitThreads(unsigned threads) { ROOT::EnableImplicitMT(threads); }
  ImplicitThreads(const ImplicitThreads&) = delete;
  ImplicitThreads& operator=(const ImplicitThreads&) = delete;
  ~ImplicitThreads() { ROOT::DisableImplicitMT(); }
};

}  // namespace

Complaints::Complaints() : outer_(innermostComplaints) {
  static std::once_flag once;
  std::call_once(once, [] {
    ROOT::EnableThreadSafety();
    usualHandler = SetErrorHandler(handle);
  });
  innermostComplaints = this;
}

Complaints::~Complaints() { innermostComplaints = outer_; }

void Complaints::handle(int level, bool abort, const char* place, const char* message) {
  if (innermostComplaints == nullptr || abort) {
    usualHandler(level, abort, place, message);
    return;
  }
  std::string& first = innermostComplaints->first_;
  if (level < kError || !first.empty()) return;
  first = level == kSysError ? fmt::format("{}: {}", message, std::strerror(errno)) : message;
}

void onFile(const std::filesystem::path& path, const char* what, const std::function<void()>& action) {
  const Complaints complaints;
  const TDirectory::TContext keepCurrentDirectory;
  std::string cause;
  try {
    action();
  } catch (const std::runtime_error& error) {
    cause = error.what();
    cause = cause.substr(0, cause.find('\n'));  // A trace of ROOT's source follows.
  }
  if (!complaints.first().empty()) cause = complaints.first();
  if (cause.starts_with("error writing all requested bytes")) cause = "the disk is full, or the file at its size limit";
  if (!cause.empty()) throw std::runtime_error(fmt::format("{}: {}: {}", path.string(), what, cause));
}

SafeName::SafeName(const std::filesystem::path& path) : file_(std::fopen(path.c_str(), "rbe"), std::fclose) {
  if (!file_) throw std::system_error(errno, std::generic_category(), fmt::format("{}: cannot open", path.string()));
  name_ = fmt::format("/proc/self/fd/{}", fileno(file_.get()));
}

std::unique_ptr<TFile> createFile(const std::filesystem::path& path, int compressionSettings) {
  // ROOT insists on creating the file itself. A temporary file's own name is harmless, but its folder's may not be.
  const SafeName folder(std::filesystem::absolute(path).parent_path());
  const std::string harmless = fmt::format("{}/{}", folder.c_str(), path.filename().string());
  auto file = std::make_unique<TFile>(harmless.c_str(), "RECREATE", "", compressionSettings);
  if (file->IsZombie()) throw std::runtime_error("ROOT cannot create it");
  return file;
}

std::shared_ptr<void> allowThreads(unsigned threads) {
  static std::mutex mutex;
  static std::weak_ptr<ImplicitThreads> ours;  // All open outputs share it.
  const std::scoped_lock lock(mutex);
  std::shared_ptr<ImplicitThreads> shared = ours.lock();
  if (!shared && threads > 1 && !ROOT::IsImplicitMTEnabled()) {
    shared = std::make_shared<ImplicitThreads>(threads);
    ours = shared;
  }
  return shared;
}

}  // namespace pixreco::root
