pixreco_framework_layer(job
  SOURCES EventLoop.cc Job.cc JobInfo.cc JobOutput.cc ModuleTest.cc ReportFiles.cc ReportJson.cc Summary.cc
          SummaryText.cc TraceJson.cc
  ABOVE scheduler storage
  USES nlohmann_json::nlohmann_json TBB::tbb)
