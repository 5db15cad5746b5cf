# The framework looks for the built-in plugins in the folder pixreco/ beside its own library.
function(pixreco_builtin_plugin name)
  pixreco_add_plugin(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE fmt::fmt)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pixreco)
  add_dependencies(pixreco ${name})
  install(TARGETS ${name} LIBRARY DESTINATION lib/pixreco)
endfunction()

# Highway compiles a source file once for each instruction set, by including it again through the include path.
add_library(pixrecoVectorCode INTERFACE)
target_link_libraries(pixrecoVectorCode INTERFACE hwy::hwy)
target_include_directories(pixrecoVectorCode INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(pixrecoVectorCode INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
target_compile_definitions(pixrecoVectorCode INTERFACE HWY_DISABLED_TARGETS=HWY_SSSE3)

add_subdirectory(RawToCluster)
add_subdirectory(RecHits)

pixreco_builtin_plugin(DigisFromSoA DigisFromSoA/DigisFromSoA.cc)
pixreco_builtin_plugin(Input Input/DigiFile.cc Input/FileConditions.cc Input/RawFile.cc Input/RawReader.cc
                       USES Threads::Threads)
pixreco_builtin_plugin(Output Output/CsvWriter.cc Output/DataSetWriter.cc)
pixreco_builtin_plugin(Regions Regions/Regions.cc Regions/SelectFeds.cc)
pixreco_builtin_plugin(Simulation Simulation/Collisions.cc Simulation/IdealConditions.cc
                       Simulation/Phase2Simulation.cc Simulation/Sensor.cc
                       Simulation/SimulatedSource.cc Simulation/Simulation.cc Simulation/Tracker.cc
                       USES pixreco::RawToCluster)
pixreco_builtin_plugin(Validation Validation/CountValidator.cc Validation/Residuals.cc Validation/RowCounter.cc)
