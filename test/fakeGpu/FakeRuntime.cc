#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include <pixreco/CUDAUtilities/Buffer.h>
#include <pixreco/CUDAUtilities/Stream.h>

#include "FakeGpu.h"

namespace {

constexpr int fakeDevices = 2;
constexpr std::size_t largestAllocation = 1 << 30;

/// Unlike CUDA, a thread starts without a GPU, so that one that has not selected the right one is noticed.
thread_local int selectedDevice = -1;

}  // namespace

struct CUstream_st {
  void enqueue(std::function<void()> work) {
    const std::scoped_lock lock(mutex);
    queue.push_back(std::move(work));
    enqueued.notify_one();
  }

  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (enqueued.wait(lock, stop, [&] { return !queue.empty(); })) {
      const std::function<void()> work = std::move(queue.front());
      queue.pop_front();
      lock.unlock();
      try {
        work();
      } catch (...) {
        faulted = true;
      }
      lock.lock();
    }
  }

  int device = selectedDevice;
  bool faulted = false;  // Only the stream's own thread uses it.
  std::mutex mutex;
  std::condition_variable_any enqueued;
  std::deque<std::function<void()>> queue;
  std::jthread thread{[this](const std::stop_token& stop) { serve(stop); }};
};

struct CUevent_st {
  struct Passing {
    std::chrono::steady_clock::time_point time;
    bool afterFault;
  };
  std::shared_future<Passing> passed;
};

void pixreco::test::launchOnFakeGpu(cudaStream_t stream, std::function<void()> kernel) {
  if (stream->device != selectedDevice) throw gpu::Error("the stream does not belong to the current GPU");
  stream->enqueue([stream, kernel = std::move(kernel)] {
    if (!stream->faulted) kernel();
  });
}

namespace pixreco::gpu {

std::optional<std::string> whyUnavailable() { return std::nullopt; }

std::optional<std::string> whyUnsupported(int device) {
  selectDevice(device);
  if (std::getenv("PIXRECO_FAKE_GPU_IS_TOO_OLD") != nullptr) return "the fake GPU cannot run this build's kernels";
  return std::nullopt;
}

int deviceCount() { return fakeDevices; }
int currentDevice() { return selectedDevice; }
std::string deviceName() { return "Fake GPU"; }

void selectDevice(int device) {
  if (test::beforeSelectingDevice) test::beforeSelectingDevice();
  selectedDevice = device;
}

void copyAsync(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  if (bytes > 0) stream->enqueue([=] { std::memcpy(to, from, bytes); });
}

void copyLinesAsync(void* to, std::size_t toPitch, const void* from, std::size_t fromPitch, std::size_t bytes,
                    std::size_t lines, cudaStream_t stream) {
  for (std::size_t line = 0; line < lines && bytes > 0; ++line) {
    copyAsync(static_cast<char*>(to) + line * toPitch, static_cast<const char*>(from) + line * fromPitch, bytes,
              stream);
  }
}

void fillAsync(void* deviceMemory, unsigned char value, std::size_t bytes, cudaStream_t stream) {
  if (bytes > 0) stream->enqueue([=] { std::memset(deviceMemory, value, bytes); });
}

void synchronize(cudaStream_t stream) {
  CudaEvent done(CudaEvent::Purpose::Waiting);
  done.record(stream);
  done.wait();
}

void* allocate(Memory /*memory*/, std::size_t bytes) {
  if (test::beforeAllocating) test::beforeAllocating(bytes);
  if (bytes > largestAllocation) return nullptr;
  return ::operator new(bytes, std::align_val_t{Buffer::alignment}, std::nothrow);
}

void release(Memory /*memory*/, void* data) noexcept { ::operator delete(data, std::align_val_t{Buffer::alignment}); }

Stream::Stream() : stream_(new CUstream_st) {}
void Stream::Destroy::operator()(cudaStream_t stream) const noexcept { delete stream; }

CudaEvent::CudaEvent(Purpose /*purpose*/) : event_(new CUevent_st) {}
void CudaEvent::Destroy::operator()(CUevent_st* event) const noexcept { delete event; }

void CudaEvent::record(cudaStream_t stream) {
  const auto passing = std::make_shared<std::promise<CUevent_st::Passing>>();
  event_->passed = passing->get_future();
  stream->enqueue([=] { passing->set_value({std::chrono::steady_clock::now(), stream->faulted}); });
}

void CudaEvent::wait() const {
  if (event_->passed.get().afterFault) throw Error("the fake GPU has had a fault");
}

bool CudaEvent::isDone() const {
  if (event_->passed.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  wait();  // It reports a fault.
  return true;
}

double CudaEvent::secondsSince(const CudaEvent& earlier) const {
  if (!isDone()) throw Error("a timer was read before the stream had passed it");
  return std::chrono::duration<double>(event_->passed.get().time - earlier.event_->passed.get().time).count();
}

}  // namespace pixreco::gpu
