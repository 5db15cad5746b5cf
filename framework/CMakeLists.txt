pixreco_library(Framework
  HEADERS Batch.h Conditions.h Event.h JobInfo.h Kernels.cuh Module.h NumberedSource.h OutputFile.h Parameter.h Ports.h Scratch.h
          Setting.h Source.h Summary.h TableWriter.h detail/Declarations.h detail/Registration.h
  SOURCES src/BatchData.cc src/ConditionsStore.cc src/Configuration.cc src/Event.cc src/Feed.cc src/Graph.cc
          src/GpuWaiter.cc src/Job.cc src/JobInfo.cc src/Node.cc src/Options.cc src/OutputFile.cc src/Parameter.cc
          src/Plan.cc src/Registry.cc src/Scheduler.cc src/Setting.cc src/Statistics.cc src/StepTimer.cc src/Stream.cc src/Suggestion.cc
  CUDA_SOURCES src/Selection.cu
  NO_CUDA_SOURCES src/NoSelection.cc
  USES pixreco::Table
  PRIVATE TBB::tbb yaml-cpp::yaml-cpp Threads::Threads ${CMAKE_DL_LIBS})

# What the command and the tests use to run jobs. It is not installed.
add_library(pixrecoFrameworkInternals INTERFACE)
target_include_directories(pixrecoFrameworkInternals INTERFACE src)
target_link_libraries(pixrecoFrameworkInternals INTERFACE pixreco::Framework fmt::fmt)

add_executable(pixreco command/CommandLine.cc command/Graph.cc command/Modules.cc command/ProgressBar.cc
                       command/Report.cc command/Run.cc command/Scan.cc command/ScanPlot.cc command/main.cc)
target_link_libraries(pixreco PRIVATE pixrecoFrameworkInternals Boost::program_options nlohmann_json::nlohmann_json)
target_compile_definitions(pixreco PRIVATE PIXRECO_VERSION="${PROJECT_VERSION}")
install(TARGETS pixreco EXPORT pixreco RUNTIME DESTINATION bin)
