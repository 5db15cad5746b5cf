pixreco_library(CUDAUtilities
  HEADERS Arena.h Buffer.h Launch.cuh Mirrored.h Runtime.h Stream.h detail/Scan.cuh
  SOURCES src/Arena.cc src/Buffer.cc src/Mirrored.cc
  CUDA_SOURCES src/CudaRuntime.cc src/Probe.cu
  NO_CUDA_SOURCES src/NoRuntime.cc)
# A test program replaces these files' functions by its own, so they must not be inlined into their callers.
set_source_files_properties(src/CudaRuntime.cc src/NoRuntime.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(PIXRECO_WITH_CUDA)
  target_link_libraries(pixrecoCUDAUtilities PUBLIC CUDA::cudart PRIVATE ${CMAKE_DL_LIBS})
endif()
