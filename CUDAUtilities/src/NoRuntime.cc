// Takes the place of CudaRuntime.cc in a build without the CUDA Toolkit.
#include <pixreco/CUDAUtilities/Stream.h>

#include "Allocation.h"

namespace pixreco::gpu {
namespace {

constexpr const char* reason = "pixreco was built without CUDA";

[[noreturn]] void fail() { throw Error(reason); }

}  // namespace

std::optional<std::string> whyUnavailable() { return reason; }
std::optional<std::string> whyUnsupported(int) { return reason; }

void check(int, const char*) { fail(); }
int deviceCount() { fail(); }
int currentDevice() { fail(); }
void selectDevice(int) { fail(); }
std::string deviceName() { fail(); }
void copyAsync(void*, const void*, std::size_t, cudaStream_t) { fail(); }
void copyLinesAsync(void*, std::size_t, const void*, std::size_t, std::size_t, std::size_t, cudaStream_t) { fail(); }
void fillAsync(void*, unsigned char, std::size_t, cudaStream_t) { fail(); }
void synchronize(cudaStream_t) { fail(); }
void* allocate(Memory, std::size_t) { fail(); }
void release(Memory, void*) noexcept {}

ProfilerRange::ProfilerRange(const char*) {}
ProfilerRange::~ProfilerRange() = default;

Stream::Stream() { fail(); }
void Stream::Destroy::operator()(cudaStream_t) const noexcept {}

CudaEvent::CudaEvent(Purpose) { fail(); }
void CudaEvent::Destroy::operator()(CUevent_st*) const noexcept {}
void CudaEvent::record(cudaStream_t) { fail(); }
void CudaEvent::wait() const { fail(); }
bool CudaEvent::isDone() const { fail(); }
double CudaEvent::secondsSince(const CudaEvent&) const { fail(); }

}  // namespace pixreco::gpu
