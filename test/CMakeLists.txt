find_package(Catch2 REQUIRED)
include(Catch)

add_executable(pixreco-tests
  support/Harness.cc support/Main.cc support/PlainReconstruction.cc support/Reconstruct.cc
  DataFormats/Tables.cc
  conditions/StandaloneFiles.cc conditions/TextTables.cc
  framework/Command.cc framework/Configuration.cc framework/Scheduler.cc framework/ToyModules.cu
  plugins/Clusters.cc plugins/CmsswInterface.cu plugins/Input.cc plugins/Pipelines.cc plugins/ReferenceData.cc
  plugins/Selections.cc plugins/Unpacking.cc)
if(NOT PIXRECO_WITH_CUDA)
  set_source_files_properties(framework/ToyModules.cu plugins/CmsswInterface.cu PROPERTIES LANGUAGE CXX)
endif()
target_include_directories(pixreco-tests PRIVATE .)
target_compile_options(pixreco-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>) # builds faster
target_compile_definitions(pixreco-tests PRIVATE PIXRECO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pixreco-tests PRIVATE pixrecoFrameworkInternals pixreco::RawToCluster pixreco::RecHits
                                            pixrecoVectorCode nlohmann_json::nlohmann_json Catch2::Catch2)
add_dependencies(pixreco-tests pixreco Examples)

catch_discover_tests(pixreco-tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: " TIMEOUT 600)
