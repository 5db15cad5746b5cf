pixreco_builtin_plugin(Monitoring
  ColumnHistogram.cu Monitor.cu Residuals.cc
  BinnedColumn.cc DetectorPlots.cc Display.cc ErrorPlots.cc Layout.cc Outliers.cc Page.cc
  USES pixrecoPages)
