file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.cuh detail/*.h detail/*.cuh)
pixreco_library(Framework
  HEADERS ${headers}
  USES pixreco::Algorithm pixreco::Io pixreco::Table
  PRIVATE Threads::Threads)
add_subdirectory(src)

# What the command, the Python package and the tests use to run jobs. It is not installed.
add_library(pixrecoFrameworkInternals INTERFACE)
target_include_directories(pixrecoFrameworkInternals INTERFACE src)
target_link_libraries(pixrecoFrameworkInternals INTERFACE pixreco::Framework fmt::fmt Threads::Threads)

add_subdirectory(command)
