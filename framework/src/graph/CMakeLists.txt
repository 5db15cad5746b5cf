pixreco_framework_layer(graph
  SOURCES ConditionsStore.cc FormatChoice.cc Graph.cc Node.cc Outputs.cc Plan.cc Registry.cc Setup.cc Totals.cc
  ABOVE config
  USES TBB::tbb ${CMAKE_DL_LIBS})
