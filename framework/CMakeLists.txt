pixreco_library(Framework
  HEADERS Archive.h Batch.h Conditions.h Event.h JobInfo.h Kernels.cuh Module.h ModuleTest.h NumberedSource.h
          OutputFile.h OutputFormat.h Parameter.h Ports.h Scratch.h Setting.h Source.h State.h Summary.h
          detail/Declarations.h detail/GivenSource.h detail/Registration.h
  USES pixreco::Io pixreco::Table
  PRIVATE Threads::Threads)
add_subdirectory(src)

# What the command, the Python package and the tests use to run jobs. It is not installed.
add_library(pixrecoFrameworkInternals INTERFACE)
target_include_directories(pixrecoFrameworkInternals INTERFACE src)
target_link_libraries(pixrecoFrameworkInternals INTERFACE pixreco::Framework fmt::fmt Threads::Threads)

add_subdirectory(command)
