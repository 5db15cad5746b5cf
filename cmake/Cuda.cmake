# Sets PIXRECO_WITH_CUDA, and enables the language if it is true.

set(PIXRECO_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO, ON or OFF")
set(oldestCuda 12.0) # the first with C++20
set(PIXRECO_WITH_CUDA FALSE CACHE INTERNAL "")

if(PIXRECO_CUDA)
  find_package(CUDAToolkit ${oldestCuda} QUIET)
  if(CUDAToolkit_FOUND AND NOT CMAKE_CUDA_COMPILER)
    # An nvcc may be present and still refuse this host compiler, so try it before relying on it.
    execute_process(
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -std=c++20 -x cu -c /dev/null
              -o ${PROJECT_BINARY_DIR}/nvcc-check.o
      RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
    if(NOT refused)
      set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler")
    endif()
  endif()

  if(CUDAToolkit_FOUND AND CMAKE_CUDA_COMPILER)
    set(PIXRECO_WITH_CUDA TRUE CACHE INTERNAL "")
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER} CACHE FILEPATH "nvcc's host compiler")
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPUs to compile for")
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
    enable_language(CUDA)
  else()
    set(advice "For the GPU, install CUDA Toolkit ${oldestCuda} or later (https://developer.nvidia.com/cuda-downloads) "
               "in a version that supports ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, "
               "put its nvcc on PATH, and build again.")
    if(PIXRECO_CUDA STREQUAL "AUTO")
      message(NOTICE "No suitable nvcc: building for the CPU only. " ${advice})
    else()
      message(FATAL_ERROR "No suitable nvcc. " ${advice})
    endif()
  endif()
endif()
