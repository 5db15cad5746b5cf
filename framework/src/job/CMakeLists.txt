pixreco_framework_layer(job
  SOURCES Job.cc JobInfo.cc ModuleTest.cc Processing.cc Report.cc
  ABOVE scheduler storage
  USES nlohmann_json::nlohmann_json TBB::tbb)
