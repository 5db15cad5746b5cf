# Simulates events in an idealised Phase-2 inner tracker and reconstructs their hits.
include: demo-hits.yaml
source: {type: Phase2Simulation, pileUp: 200}
conditions: {type: IdealPhase2Conditions}
modules:
  clusters: {type: DigiToCluster, pixels: source}
options: {maxEvents: 10}
