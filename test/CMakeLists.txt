find_package(Catch2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
include(Catch)

# Tests change often, and smaller units are faster to build again.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

add_library(pixrecoTestSupport STATIC fuzz/Containers.cc fuzz/JobTargets.cc fuzz/LibraryTargets.cc support/Harness.cc
                                      support/PlainReconstruction.cc support/Reconstruct.cc support/plain/Calibration.cc
                                      support/plain/Clusters.cc support/plain/Hits.cc support/plain/Unpacking.cc)
target_include_directories(pixrecoTestSupport PUBLIC .)
target_compile_definitions(pixrecoTestSupport PUBLIC PIXRECO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pixrecoTestSupport PUBLIC pixrecoFrameworkInternals pixreco::RawToCluster pixreco::RecHits
                                                pixrecoVectorCode $<TARGET_NAME_IF_EXISTS:pixreco::Tracks>)
target_link_libraries(pixrecoTestSupport PRIVATE Boost::headers HDF5::HDF5 ZLIB::ZLIB)
target_compile_options(pixrecoTestSupport PRIVATE -O1) # builds faster
add_dependencies(pixrecoTestSupport pixrecoLoadedLibraries)

# The tests are laid out like the source. Every file in those folders is part of one program.
set(testSources fuzz/Seeds.cc)
foreach(folder io CUDAUtilities DataFormats conditions framework plugins)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cc ${folder}/*.cu)
  list(APPEND testSources ${found})
endforeach()

# The scheduler's tests are also part of a second program, which runs them on a fake GPU.
set(sharedSources support/Main.cc framework/batch/SmallEvents.cc framework/scheduler/Filters.cc
                  framework/scheduler/GpuJobs.cc framework/scheduler/Scheduler.cc framework/scheduler/Stress.cc)
list(REMOVE_ITEM testSources ${sharedSources})
add_library(pixrecoSharedTests OBJECT ${sharedSources})
target_link_libraries(pixrecoSharedTests PUBLIC pixrecoTestSupport Catch2::Catch2)
# This is faster to build. In a unity build, one file would shadow the names of another.
target_compile_options(pixrecoSharedTests PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-O0 -U_FORTIFY_SOURCE -Wno-shadow>)

add_executable(pixreco-tests ${testSources})

set(cudaSources ${testSources})
list(FILTER cudaSources INCLUDE REGEX "\\.cu$")
if(NOT PIXRECO_WITH_CUDA)
  set_source_files_properties(${cudaSources} PROPERTIES LANGUAGE CXX)
endif()
set_source_files_properties(support/Main.cc DataFormats/table/BoundsCheck.cc fakeGpu/ToysOnFakeGpu.cc
                            failingCalls/FailingCalls.cc ${cudaSources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(pixreco-tests PRIVATE pixrecoSharedTests Eigen3::Eigen nlohmann_json::nlohmann_json)
add_dependencies(pixreco-tests pixreco Examples)
catch_discover_tests(pixreco-tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: " TIMEOUT 600)

# This program defines some library functions once more: those of the GPU, and a few that its tests make fail.
add_executable(pixreco-fake-gpu-tests fakeGpu/FakeRuntime.cc fakeGpu/FakeSelection.cc fakeGpu/Faults.cc
                                      fakeGpu/ToysOnFakeGpu.cc failingCalls/FailingCalls.cc failingCalls/Jobs.cc)
target_link_libraries(pixreco-fake-gpu-tests PRIVATE pixrecoSharedTests ${CMAKE_DL_LIBS})
set_target_properties(pixreco-fake-gpu-tests PROPERTIES ENABLE_EXPORTS ON)
catch_discover_tests(pixreco-fake-gpu-tests TEST_SPEC "[gpu]~[realGpu]" TEST_PREFIX "Fake GPU: " PROPERTIES TIMEOUT 600)
catch_discover_tests(pixreco-fake-gpu-tests TEST_SPEC "[failingCall]" PROPERTIES TIMEOUT 600)

# A program that crashes as it starts lists no tests, which CTest would take for a success.
foreach(program pixreco-tests pixreco-fake-gpu-tests)
  add_test(NAME "${program} starts" COMMAND ${program} --help)
endforeach()

# scripts/check-gpu preloads it.
if(PIXRECO_WITH_CUDA)
  add_library(pixrecoOneCallAtATime MODULE sanitizer/OneCallAtATime.cc)
  target_link_libraries(pixrecoOneCallAtATime PRIVATE CUDA::cudart ${CMAKE_DL_LIBS})
endif()

# Only the preset fuzz can link it.
add_executable(pixreco-fuzz EXCLUDE_FROM_ALL fuzz/Main.cc)
target_link_libraries(pixreco-fuzz PRIVATE pixrecoTestSupport)
target_link_options(pixreco-fuzz PRIVATE -fsanitize=fuzzer)
