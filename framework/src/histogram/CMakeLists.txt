pixreco_framework_layer(histogram
  SOURCES Axis.cc HistogramBase.cc HistogramData.cc HistogramDifferences.cc HistogramSet.cc JobHistograms.cc
  ABOVE graph)
