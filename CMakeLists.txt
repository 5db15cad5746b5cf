cmake_minimum_required(VERSION 3.25)
project(pixreco VERSION 0.1.0 LANGUAGES CXX)

option(PIXRECO_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(PIXRECO_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Cuda.cmake)
include(cmake/Compiler.cmake)
include(cmake/Library.cmake)
include(cmake/Plugin.cmake)

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # named so from 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

add_subdirectory(CUDAUtilities)
add_subdirectory(DataFormats)
add_subdirectory(conditions)
add_subdirectory(framework)
add_subdirectory(plugins)
include(cmake/Install.cmake)

if(PIXRECO_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(test)
endif()
