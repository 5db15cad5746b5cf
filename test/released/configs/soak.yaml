# Cycles through the data set in --data DIR, and fails if an event's results ever change.
include: phase1.yaml
source: {cycle: true}
modules:
  checksum: {type: Checksum, clusters: clusters, hits: hits}
  passes: {type: SameEveryPass, checksum: checksum}
options: {maxEvents: 10000000}
