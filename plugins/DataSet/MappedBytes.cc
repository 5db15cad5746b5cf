// A mapped page that cannot be read has no error code to give. The system sends the signal SIGBUS instead, which
// would kill the job and lose its output. So a handler takes the signal, and jumps back to the start of tryRead.
#include "MappedBytes.h"

#include <sys/mman.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <mutex>

namespace pixreco {
namespace {

/// Set while this thread is copying from a mapping.
thread_local sigjmp_buf* wayBack = nullptr;

struct sigaction earlierHandler;

void onBusError(int signal) {
  if (wayBack != nullptr) siglongjmp(*wayBack, 1);
  // This signal has another cause, so it goes to whoever handled it before.
  sigaction(signal, &earlierHandler, nullptr);
  raise(signal);
}

void installBusErrorHandler() {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  struct sigaction handler{};
  handler.sa_handler = onBusError;
  handler.sa_flags = SA_NODEFER;  // Otherwise the signal would stay blocked after the jump.
  struct sigaction replaced{};
  sigaction(SIGBUS, &handler, &replaced);
  if (replaced.sa_handler != onBusError) earlierHandler = replaced;
}

}  // namespace

MappedBytes::MappedBytes(const InputFile& file, std::uint64_t begin, std::uint64_t end)
    : begin_(begin),
      end_(end),
      address_(mmap(nullptr, end - begin, PROT_READ, MAP_SHARED, file.descriptor(), static_cast<off_t>(begin))) {
  installBusErrorHandler();
}

MappedBytes::~MappedBytes() {
  if (address_ != MAP_FAILED) munmap(address_, end_ - begin_);
}

bool MappedBytes::tryRead(std::uint64_t position, std::span<std::byte> bytes) const {
  if (address_ == MAP_FAILED || position < begin_ || position + bytes.size() > end_) return false;

  sigjmp_buf start;
  if (sigsetjmp(start, 0) != 0) {
    wayBack = nullptr;
    return false;
  }
  // The fences keep the compiler from moving the copy out from between the two assignments.
  wayBack = &start;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  std::memcpy(bytes.data(), static_cast<const std::byte*>(address_) + (position - begin_), bytes.size());
  std::atomic_signal_fence(std::memory_order_seq_cst);
  wayBack = nullptr;
  return true;
}

}  // namespace pixreco
