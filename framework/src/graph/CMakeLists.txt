file(GLOB sources CONFIGURE_DEPENDS *.cc)
pixreco_framework_layer(graph
  SOURCES ${sources}
  ABOVE config
  USES TBB::tbb ${CMAKE_DL_LIBS})
