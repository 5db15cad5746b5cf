pixreco_framework_layer(base
  SOURCES Checksum.cc EventBlock.cc Installation.cc JobFiles.cc LinkedLibraries.cc OutputPaths.cc Suggestion.cc
          Warning.cc WriteQueue.cc
  USES OpenSSL::Crypto ${CMAKE_DL_LIBS})
target_compile_definitions(pixrecoFramework_base PRIVATE PIXRECO_VERSION="${PROJECT_VERSION}")
