pixreco_builtin_plugin(Regions Regions.cc SelectFeds.cc)
