file(GLOB sources CONFIGURE_DEPENDS *.cc display/*.cc)
add_executable(pixreco ${sources} mpi/Launcher.cc mpi/PackedEvent.cc mpi/RankedRun.cc mpi/RankReport.cc mpi/RankStart.cc)
add_executable(pixreco::pixreco ALIAS pixreco)
target_link_libraries(pixreco PRIVATE pixrecoFrameworkInternals Boost::program_options nlohmann_json::nlohmann_json
                                      ${CMAKE_DL_LIBS})
add_dependencies(pixreco pixrecoLoadedLibraries)
install(TARGETS pixreco EXPORT pixreco RUNTIME DESTINATION bin)

if(MPI_CXX_FOUND)
  add_library(pixrecoRanks MODULE mpi/MpiRanks.cc)
  target_link_libraries(pixrecoRanks PRIVATE pixrecoFlags MPI::MPI_CXX)
  pixreco_loaded_library(pixrecoRanks Ranks lib/pixreco/mpi)
endif()
