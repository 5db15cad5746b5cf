# Writes simulated Phase-1 events, their conditions, their counts and their truth as a data set, into --data DIR.
source: {type: Simulation, pileUp: 50}
conditions: {type: IdealConditions}
modules:
  clusters: {type: RawToCluster, raw: source}
  dataSet: {type: DataSetWriter, raw: source, counts: clusters, truth: source}
options: {maxEvents: 100}
