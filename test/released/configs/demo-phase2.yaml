# The same in an idealised Phase-2 inner tracker.
include: demo.yaml
source: {type: Phase2Simulation, pileUp: 200}
conditions: {type: IdealPhase2Conditions}
modules:
  clusters: {type: DigiToCluster, pixels: source}
options: {maxEvents: 10}
