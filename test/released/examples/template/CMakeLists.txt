cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(MODULE_NAME LANGUAGES CXX)

# The hint is the pixreco that wrote this file. -DCMAKE_PREFIX_PATH=PREFIX chooses another.
find_package(pixreco REQUIRED HINTS [=[INSTALLATION_PREFIX]=])
pixreco_add_plugin(MODULE_NAME MODULE_SOURCE)

enable_testing()
pixreco_add_test(MODULE_NAMETest test.cc PLUGIN MODULE_NAME)
