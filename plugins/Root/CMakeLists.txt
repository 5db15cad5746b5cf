pixreco_builtin_plugin(Root ON_DEMAND NTuple.cc RootFormat.cc Tree.cc USES ROOT::RIO ROOT::ROOTNTuple ROOT::Tree)
