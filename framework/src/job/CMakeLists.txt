file(GLOB sources CONFIGURE_DEPENDS *.cc)
pixreco_framework_layer(job
  SOURCES ${sources}
  ABOVE scheduler storage
  USES nlohmann_json::nlohmann_json TBB::tbb)
