pixreco_builtin_plugin(Simulation Collisions.cc Corrupt.cc IdealConditions.cc Phase2Simulation.cc Sensor.cc
  SimulatedSource.cc Simulation.cc Tracker.cc USES pixreco::RawToCluster)
