pixreco_builtin_plugin(Monitoring DetectorPlots.cc Layout.cc Monitor.cu Outliers.cc Page.cc Plot.cc Residuals.cc)
