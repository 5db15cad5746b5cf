# Reconstructs a test beam's digis.csv with geometry.csv, both in --data DIR, and writes the page telescope.html.
# The charge stays as it is, nothing is cut, and a hit is its cluster's centre of gravity.
source: {type: DigiFile}
conditions: {type: GeometryFile}
modules:
  clusters:
    type: DigiToCluster
    pixels: source
    phase2ReadoutMode: -1
    electronPerADCGain: 1
    clusterThreshold_layer1: 0
    clusterThreshold_otherLayers: 0
    keepAtThreshold: true
  hits: {type: RecHits, clusters: clusters, position: centreOfGravity}
  monitor: {type: TelescopeMonitor, pixels: source, clusters: clusters, hits: hits}
outputs:
  tables:
    clusters: clusters.clusters
    hits: hits
