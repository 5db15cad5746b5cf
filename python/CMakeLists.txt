find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS BackgroundJob.cc Bindings.cc DetectorBindings.cc Events.cc
                    JobBindings.cc HistogramBindings.cc OutputBindings.cc)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_native PRIVATE pixrecoFrameworkInternals pixreco::Conditions pixreco::DataFormats)
add_dependencies(_native pixreco)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/pixreco INSTALL_RPATH $ORIGIN/lib)
if(SKBUILD)
  install(TARGETS _native LIBRARY DESTINATION .)
endif()

# These links make the build folder's python/ a package that can go on PYTHONPATH.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} pixreco/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/pixreco)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
