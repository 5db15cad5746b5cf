# The benchmark for Phase-2: simulated events, made during the warm-up, are held in memory and cycled.
include: throughput.yaml
source: {type: Phase2Simulation, pileUp: 200, cycle: 20}
conditions: {type: IdealPhase2Conditions}
modules:
  clusters: {type: DigiToCluster, pixels: source}
options: {warmup: 100}
