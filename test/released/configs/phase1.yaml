# Reconstructs the Phase-1 data set in --data DIR, streaming it from disk, with the Run 2 calibration.
source: {type: RawFile}
conditions: {type: StandaloneConditions}
modules:
  clusters: {type: RawToCluster, raw: source}
  hits: {type: RecHits, clusters: clusters}
outputs:
  tables:
    counts: clusters.counts
    digis: clusters.digis
    errors: clusters.errors
    clusters: clusters.clusters
    hits: hits
