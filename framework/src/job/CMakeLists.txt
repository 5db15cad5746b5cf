pixreco_framework_layer(job
  SOURCES EventLoop.cc Job.cc JobInfo.cc ModuleTest.cc SummaryText.cc
  ABOVE scheduler storage
  USES nlohmann_json::nlohmann_json TBB::tbb)
