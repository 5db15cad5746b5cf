cmake_minimum_required(VERSION 3.25)
project(pixreco VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Reconstruction for the CMS pixel detector, on a CPU or a GPU")

option(PIXRECO_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(PIXRECO_PYTHON "Build the Python package; pip turns this on" OFF)
option(PIXRECO_WERROR "Treat warnings as errors" OFF)
set(PIXRECO_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

# Without a build type the code would not be optimised, and many times slower.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A unity build compiles several files as one, which halves the time of a first build.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)
endif()

include(cmake/Cuda.cmake)
include(cmake/Compiler.cmake)
include(cmake/Library.cmake)
include(cmake/Plugin.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(io)
add_subdirectory(CUDAUtilities)
add_subdirectory(DataFormats)
add_subdirectory(conditions)
add_subdirectory(framework)
add_subdirectory(plugins)
if(PIXRECO_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/ForwardingHeaders.cmake)
include(cmake/Install.cmake)

if(PIXRECO_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(test)
endif()
