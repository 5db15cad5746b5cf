# Reconstructs the data set in --data DIR on the GPU and on the CPU, and fails on any difference.
include: phase1.yaml
modules:
  clusters: {backend: cuda}
  hits: {backend: cuda}
  clustersOnCpu: {type: RawToCluster, raw: source, backend: cpu}
  hitsOnCpu: {type: RecHits, clusters: clustersOnCpu, backend: cpu}
  sameCounts: {type: CompareTables, a: clusters.counts, b: clustersOnCpu.counts}
  sameDigis: {type: CompareTables, a: clusters.digis, b: clustersOnCpu.digis}
  sameErrors: {type: CompareTables, a: clusters.errors, b: clustersOnCpu.errors}
  sameClusters: {type: CompareTables, a: clusters.clusters, b: clustersOnCpu.clusters}
  sameModules: {type: CompareTables, a: clusters.modules, b: clustersOnCpu.modules}
  sameHits: {type: CompareTables, a: hits.hits, b: hitsOnCpu.hits}
  sameLayers: {type: CompareTables, a: hits.layers, b: hitsOnCpu.layers}
  sameBins: {type: CompareTables, a: hits.bins, b: hitsOnCpu.bins}
  sameOrder: {type: CompareTables, a: hits.order, b: hitsOnCpu.order}
