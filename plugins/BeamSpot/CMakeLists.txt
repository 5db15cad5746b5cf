pixreco_builtin_plugin(BeamSpot BeamFit.cc BeamSpotFit.cc BeamSpotTable.cc TransverseFit.cc)
