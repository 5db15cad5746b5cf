#include "FailingCalls.h"

#include <dlfcn.h>
#include <fcntl.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <utility>

namespace pixreco::test {
namespace {

std::atomic<FailingFileCall*> current = nullptr;
thread_local bool nextAllocationFails = false;

/// The definition that this program's own one hides.
template <class Function>
Function* original(const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

bool openFails(const char* path) {
  FailingFileCall* failing = current;
  return failing != nullptr && failing->strikes(FailingFileCall::Call::Open, path);
}

bool closeFails(std::FILE* file) {
  FailingFileCall* failing = current;
  if (failing == nullptr || (fcntl(fileno(file), F_GETFL) & O_ACCMODE) == O_RDONLY) return false;
  const std::string path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(fileno(file)));
  return failing->strikes(FailingFileCall::Call::CloseAfterWriting, path);
}

}  // namespace

FailingFileCall::FailingFileCall(Call call, std::string part, int sparedCalls)
    : call_(call), part_(std::move(part)), sparedCalls_(sparedCalls) {
  current = this;
}

FailingFileCall::~FailingFileCall() { current = nullptr; }

bool FailingFileCall::strikes(Call call, const std::string& path) {
  if (call != call_ || path.find(part_) == std::string::npos) return false;
  ++calls_;
  return calls_ == sparedCalls_ + 1;
}

void failNextAllocation() { nextAllocationFails = true; }

}  // namespace pixreco::test

using namespace pixreco::test;

extern "C" std::FILE* fopen(const char* path, const char* mode) {
  static auto* const open = original<std::FILE*(const char*, const char*)>("fopen");
  if (!openFails(path)) return open(path, mode);
  errno = EIO;
  return nullptr;
}

extern "C" int fclose(std::FILE* file) {
  static auto* const close = original<int(std::FILE*)>("fclose");
  const bool fails = closeFails(file);
  const int result = close(file);
  if (!fails) return result;
  errno = EIO;
  return EOF;
}

// A sanitizer checks that memory is freed in the way that it was taken, so all these forms are replaced together.

void* operator new(std::size_t bytes, const std::nothrow_t& /*unused*/) noexcept {
  return std::malloc(std::max<std::size_t>(bytes, 1));
}

void* operator new(std::size_t bytes) {
  if (std::exchange(nextAllocationFails, false)) throw std::bad_alloc();
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
