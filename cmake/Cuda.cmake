# Sets PIXRECO_WITH_CUDA, and enables the language if it is true.

set(PIXRECO_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO, ON or OFF")
set(PIXRECO_WITH_CUDA FALSE CACHE INTERNAL "")
if(NOT PIXRECO_CUDA)
  return()
endif()

# Earlier versions take C++20, but fail on the framework's headers.
set(oldestCuda 12.4)

# CMake's own variables, and its variables of the environment, come before our defaults.
if(CMAKE_CUDA_HOST_COMPILER)
  set(hostCompiler ${CMAKE_CUDA_HOST_COMPILER})
elseif(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
  set(hostCompiler $ENV{CUDAHOSTCXX})
else()
  set(hostCompiler ${CMAKE_CXX_COMPILER})
endif()
if(NOT "$ENV{CUDAARCHS}" STREQUAL "")
  set(architectures $ENV{CUDAARCHS})
else()
  set(architectures 75-real 80-real 90)
endif()

# Unless the user has named an nvcc, look for one. It may refuse the host compiler, so try it before relying on it.
set(problem "")
if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
  find_package(CUDAToolkit QUIET)
  if(NOT CUDAToolkit_FOUND)
    set(problem "No CUDA Toolkit was found.")
  elseif(CUDAToolkit_VERSION VERSION_LESS oldestCuda)
    set(problem "${CUDAToolkit_NVCC_EXECUTABLE} is of version ${CUDAToolkit_VERSION}.")
  else()
    separate_arguments(userFlags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
    execute_process(
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${hostCompiler} ${userFlags} -std=c++20 -x cu -c /dev/null
              -o ${PROJECT_BINARY_DIR}/nvcc-check.o
      RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
    if(status EQUAL 0)
      set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler")
    else()
      set(problem "${CUDAToolkit_NVCC_EXECUTABLE} failed with the host compiler ${hostCompiler}:\n${said}")
    endif()
  endif()
endif()

if(NOT problem STREQUAL "")
  string(CONCAT advice "For the GPU, install CUDA Toolkit ${oldestCuda} or later "
                       "(https://developer.nvidia.com/cuda-downloads), put its nvcc on PATH, and build again. "
                       "If nvcc refuses your compiler, name one that it takes in CUDAHOSTCXX.")
  if(NOT PIXRECO_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "No suitable nvcc. ${problem}\n${advice}")
  endif()
  message(NOTICE "No suitable nvcc: building for the CPU only. ${problem}\n${advice}")
  return()
endif()

set(PIXRECO_WITH_CUDA TRUE CACHE INTERNAL "")
set(CMAKE_CUDA_HOST_COMPILER ${hostCompiler} CACHE FILEPATH "nvcc's host compiler")
set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPUs to compile for")
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
enable_language(CUDA)
find_package(CUDAToolkit ${oldestCuda} REQUIRED)
