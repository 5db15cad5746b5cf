# Damages the events of the data set in --data DIR at random, and stores a checksum of each, up to its vertices. Run it
# on both back ends, and compare the outputs.
include: soak-tracks.yaml
remove: [modules.passes, outputs.tables]
modules:
  damaged: {type: Corrupt, raw: source}
  clusters: {raw: damaged}
outputs:
  tables: {checksum: checksum, trackCounts: tracks.counts}
options: {maxEvents: 100000}
