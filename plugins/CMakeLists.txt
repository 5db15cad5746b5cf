# The framework loads what is in lib/pixreco at every start, and what is in its folder on-demand only when needed.
function(pixreco_builtin_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ON_DEMAND" "" "")
  pixreco_add_plugin(pixreco${name}Plugin ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(pixreco${name}Plugin PRIVATE fmt::fmt)
  if(arg_ON_DEMAND)
    pixreco_loaded_library(pixreco${name}Plugin ${name} lib/pixreco/on-demand)
  else()
    pixreco_loaded_library(pixreco${name}Plugin ${name} lib/pixreco)
  endif()
endfunction()

# Highway compiles a source file once for each instruction set, by including it again through the include path.
add_library(pixrecoVectorCode INTERFACE)
target_link_libraries(pixrecoVectorCode INTERFACE hwy::hwy)
target_include_directories(pixrecoVectorCode INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(pixrecoVectorCode INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
target_compile_definitions(pixrecoVectorCode INTERFACE HWY_DISABLED_TARGETS=HWY_SSSE3)

add_subdirectory(RawToCluster)
add_subdirectory(RecHits)

pixreco_builtin_plugin(Csv Csv/CsvFormat.cc Csv/CsvReader.cc Csv/CsvWriter.cc)
pixreco_builtin_plugin(Daq Daq/DaqFile.cc Daq/DaqWriter.cc USES PkgConfig::ISAL)
pixreco_builtin_plugin(DataSet DataSet/DataSetWriter.cc DataSet/RawFile.cc DataSet/RawReader.cc
                       DataSet/StandaloneConditions.cc USES Threads::Threads)
pixreco_builtin_plugin(DigisFromSoA DigisFromSoA/DigisFromSoA.cc)
pixreco_builtin_plugin(Hdf5 ON_DEMAND Hdf5/Hdf5File.cc Hdf5/Hdf5Reader.cc Hdf5/Hdf5Writer.cc Hdf5/Library.cc
                       USES HDF5::HDF5)
pixreco_builtin_plugin(Monitoring Monitoring/DetectorPlots.cc Monitoring/Layout.cc Monitoring/Monitor.cc
                       Monitoring/Outliers.cc Monitoring/Page.cc Monitoring/Plot.cc Monitoring/Residuals.cc)
pixreco_builtin_plugin(Regions Regions/Regions.cc Regions/SelectFeds.cc)
pixreco_builtin_plugin(Simulation Simulation/Collisions.cc Simulation/Corrupt.cc Simulation/IdealConditions.cc
                       Simulation/Phase2Simulation.cc Simulation/Sensor.cc Simulation/SimulatedSource.cc
                       Simulation/Simulation.cc Simulation/Tracker.cc USES pixreco::RawToCluster)
pixreco_builtin_plugin(TextInput TextInput/DigiFile.cc TextInput/GeometryFile.cc)
pixreco_builtin_plugin(Validation Validation/Checksum.cu Validation/CompareTables.cc Validation/CountValidator.cc
                       Validation/RowCounter.cc Validation/SameEveryPass.cc)
if(ROOT_FOUND)
  pixreco_builtin_plugin(Root ON_DEMAND Root/NTuple.cc Root/RootFormat.cc Root/Tree.cc
                         USES ROOT::RIO ROOT::ROOTNTuple ROOT::Tree)
endif()
