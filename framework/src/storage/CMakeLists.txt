pixreco_framework_layer(storage
  SOURCES OutputFile.cc OutputSeries.cc Provenance.cc StoredOutput.cc StoredTable.cc
  ABOVE histogram
  USES nlohmann_json::nlohmann_json)
