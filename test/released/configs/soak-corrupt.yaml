# Damages the events of the data set in --data DIR at random, and fails unless the GPU and the CPU agree on each.
include: compare-backends.yaml
source: {cycle: true}
modules:
  damaged: {type: Corrupt, raw: source}
  clusters: {raw: damaged}
  clustersOnCpu: {raw: damaged}
options: {maxEvents: 100000}
