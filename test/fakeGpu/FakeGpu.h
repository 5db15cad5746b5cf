// A GPU that is made of host memory and threads, so that the scheduler's GPU code can be tested on any machine.
//
// FakeRuntime.cc defines the functions of CUDAUtilities once more. The dynamic linker prefers a program's own
// definitions, so the framework's libraries call these. Each stream is a thread that does its work later and in order,
// as a GPU does, so a missing wait gives a wrong result here too.
#pragma once

#include <functional>

#include <pixreco/CUDAUtilities/Runtime.h>

namespace pixreco::test {

/// Enqueues work in the place of a kernel. If it throws, that is a fault, and every later wait for the stream fails.
void launchOnFakeGpu(cudaStream_t stream, std::function<void()> kernel);

/// A test may set these while no job runs. They are called on the thread that makes the call, and may throw.
inline std::function<void()> beforeSelectingDevice;
inline std::function<void(std::size_t bytes)> beforeAllocating;

}  // namespace pixreco::test
