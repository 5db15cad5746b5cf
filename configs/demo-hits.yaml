# Simulates events in an idealised Phase-1 detector and reconstructs their hits. It needs no file.
include: phase1.yaml
source: {type: Simulation, pileUp: 50}
conditions: {type: IdealConditions}
modules:
  digiCount: {type: RowCounter, table: clusters.digis}
  hitCount: {type: RowCounter, table: hits}
  residuals: {type: Residuals, hits: hits, truth: source}
  monitor: {type: Monitor, clusters: clusters, hits: hits, truth: source, page: demo.html, title: Simulated events}
outputs:
  tables: {truth: source.truth}
options: {maxEvents: 100}
