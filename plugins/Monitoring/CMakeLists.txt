pixreco_builtin_plugin(Monitoring
  Monitor.cu Residuals.cc
  DetectorPlots.cc Display.cc ErrorPlots.cc Html.cc Layout.cc Outliers.cc Page.cc Plot.cc
  USES Boost::headers)
