pixreco_builtin_plugin(Root ON_DEMAND Histograms.cc Library.cc NTuple.cc RootFormat.cc Tree.cc
  USES ROOT::Hist ROOT::RIO ROOT::ROOTNTuple ROOT::Tree)
