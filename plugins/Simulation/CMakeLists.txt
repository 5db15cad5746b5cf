pixreco_builtin_plugin(Simulation Corrupt.cc Generator.cc IdealConditions.cc Layer.cc Phase2Simulation.cc Random.cc
  Readout.cc Sensor.cc SimulatedSource.cc Simulation.cc Tracker.cc USES pixreco::RawToCluster)
