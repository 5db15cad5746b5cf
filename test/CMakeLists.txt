find_package(Catch2 REQUIRED)
include(Catch)

add_library(pixrecoTestSupport STATIC fuzz/JobTargets.cc fuzz/LibraryTargets.cc support/Harness.cc
                                      support/PlainReconstruction.cc support/Reconstruct.cc)
target_include_directories(pixrecoTestSupport PUBLIC .)
target_compile_definitions(pixrecoTestSupport PUBLIC PIXRECO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pixrecoTestSupport PUBLIC pixrecoFrameworkInternals pixreco::RawToCluster pixreco::RecHits
                                                pixrecoVectorCode)
target_compile_options(pixrecoTestSupport PRIVATE -O1) # builds faster
add_dependencies(pixrecoTestSupport pixrecoLoadedLibraries)

add_executable(pixreco-tests
  support/Main.cc
  DataFormats/Tables.cc
  conditions/StandaloneFiles.cc conditions/TextTables.cc
  framework/Command.cc framework/Configuration.cc framework/ModuleTest.cc framework/Scheduler.cc framework/Stress.cc
  framework/ToyModules.cu
  fuzz/Seeds.cc
  plugins/Clusters.cc plugins/CmsswInterface.cu plugins/Daq.cc plugins/Input.cc plugins/Pipelines.cc
  plugins/ReferenceData.cc plugins/Selections.cc plugins/Unpacking.cc plugins/Validation.cc)
if(NOT PIXRECO_WITH_CUDA)
  set_source_files_properties(framework/ToyModules.cu plugins/CmsswInterface.cu PROPERTIES LANGUAGE CXX)
endif()
set_source_files_properties(support/Main.cc framework/ToyModules.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(pixreco-tests PRIVATE pixrecoTestSupport nlohmann_json::nlohmann_json Catch2::Catch2)
# Faster to build; and in a unity build one file would shadow the names of another.
target_compile_options(pixreco-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0 -U_FORTIFY_SOURCE -Wno-shadow>)
add_dependencies(pixreco-tests pixreco Examples)
catch_discover_tests(pixreco-tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: " TIMEOUT 600)

# Only the preset fuzz can link it.
add_executable(pixreco-fuzz EXCLUDE_FROM_ALL fuzz/Main.cc)
target_link_libraries(pixreco-fuzz PRIVATE pixrecoTestSupport)
target_link_options(pixreco-fuzz PRIVATE -fsanitize=fuzzer)
