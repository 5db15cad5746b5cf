if(NOT ROOT_FOUND)
  return()
endif()

pixreco_builtin_plugin(Root ON_DEMAND Histograms.cc Library.cc NTuple.cc RootFormat.cc Tree.cc
  USES ROOT::Hist ROOT::RIO ROOT::ROOTNTuple ROOT::Tree)
# CMake would not find ROOT again after installing, if it lies within the build folder.
set_property(TARGET pixrecoRootPlugin APPEND PROPERTY INSTALL_RPATH ${ROOT_LIBRARY_DIR})
