# The benchmark: the data set in --data DIR is held in memory and cycled. Only the counts come back from the GPU.
include: phase1.yaml
source: {cycle: true}
modules:
  countsOnHost: {type: RowCounter, table: clusters.counts}
options: {warmup: 1000, duration: 5}
