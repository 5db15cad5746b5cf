pixreco_library(CUDAUtilities
  HEADERS Arena.h Buffer.h Launch.cuh Mirrored.h Runtime.h Stream.h detail/Scan.cuh
  SOURCES src/Arena.cc src/Buffer.cc src/Mirrored.cc
  CUDA_SOURCES src/CudaRuntime.cc
  NO_CUDA_SOURCES src/NoRuntime.cc)
if(PIXRECO_WITH_CUDA)
  target_link_libraries(pixrecoCUDAUtilities PUBLIC CUDA::cudart PRIVATE ${CMAKE_DL_LIBS})
endif()
