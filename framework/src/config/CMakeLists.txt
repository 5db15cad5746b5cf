pixreco_framework_layer(config
  SOURCES Configuration.cc EventChoice.cc Parameter.cc Setting.cc WhenExpression.cc YamlCheck.cc YamlReader.cc
  ABOVE base
  USES yaml-cpp::yaml-cpp)
