file(GLOB sources CONFIGURE_DEPENDS *.cc)
pixreco_framework_layer(storage
  SOURCES ${sources}
  ABOVE histogram
  USES nlohmann_json::nlohmann_json)
