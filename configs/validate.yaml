# Reconstructs the data set in --data DIR, and fails unless every event's counts are those in its digicluster.bin.
# If the data set has tracks.bin and vertices.bin, the tuples and vertices must be close to those too.
include: triplets.yaml
remove: [outputs.tables]
modules:
  validator: {type: CountValidator, counts: clusters}
  trackValidator: {type: TrackCountValidator, counts: tracks, vertices: vertices}
outputs:
  tables:
    counts: clusters.counts
    digis: clusters.digis
    errors: clusters.errors
    clusters: clusters.clusters
    hits: hits
