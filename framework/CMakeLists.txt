pixreco_library(Framework
  HEADERS Archive.h Batch.h Conditions.h Event.h JobInfo.h Kernels.cuh Module.h ModuleTest.h NumberedSource.h
          OutputFile.h OutputFormat.h Parameter.h Ports.h Scratch.h Setting.h Source.h State.h Summary.h
          detail/Declarations.h detail/GivenSource.h detail/Registration.h
  SOURCES src/BatchData.cc src/Checksum.cc src/ConditionsStore.cc src/Configuration.cc src/Event.cc src/EventChoice.cc
          src/Feed.cc src/GpuWaiter.cc src/Graph.cc src/Installation.cc src/Job.cc src/JobInfo.cc src/ModuleTest.cc
          src/Node.cc src/OutputFile.cc src/OutputPaths.cc src/OutputSeries.cc src/Outputs.cc
          src/Parameter.cc src/Plan.cc src/Processing.cc src/Provenance.cc src/Registry.cc src/Report.cc
          src/Scheduler.cc src/Setting.cc src/Setup.cc src/Statistics.cc src/StepTimer.cc src/StoredOutput.cc
          src/StoredTable.cc src/Stream.cc src/Suggestion.cc src/Totals.cc
  CUDA_SOURCES src/Selection.cu
  NO_CUDA_SOURCES src/NoSelection.cc
  USES pixreco::Io pixreco::Table
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto TBB::tbb Threads::Threads yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS})
set_source_files_properties(src/Installation.cc PROPERTIES COMPILE_DEFINITIONS PIXRECO_VERSION="${PROJECT_VERSION}")

# What the command, the Python package and the tests use to run jobs. It is not installed.
add_library(pixrecoFrameworkInternals INTERFACE)
target_include_directories(pixrecoFrameworkInternals INTERFACE src)
target_link_libraries(pixrecoFrameworkInternals INTERFACE pixreco::Framework fmt::fmt Threads::Threads)

add_subdirectory(command)
